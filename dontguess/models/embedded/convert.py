"""A FLAN-T5 checkpoint in CTranslate2's int8 format. CTranslate2's own converter needs PyTorch."""

import json
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import Activation, TransformerSpec
from numpy.typing import NDArray
from safetensors import safe_open


def convert(source: Path, target: Path) -> None:
    config = json.loads((source / "config.json").read_bytes())
    spec = TransformerSpec.from_config(
        (config["num_layers"], config["num_decoder_layers"]),
        config["num_heads"],
        pre_norm=True,
        activation=Activation.GELUTanh,
        ffn_glu=True,
        relative_attention_bias=True,
        rms_norm=True,
    )
    weights = _Weights(source / "model.safetensors", config["relative_attention_max_distance"])
    weights.fill_stack(spec.encoder, "encoder")
    weights.fill_stack(spec.decoder, "decoder")
    weights.fill(spec.encoder.embeddings[0], "shared")
    weights.fill(spec.decoder.embeddings, "shared")
    weights.fill(spec.decoder.projection, "lm_head")

    tokenizer = json.loads((source / "tokenizer.json").read_bytes())
    pieces = [piece for piece, _ in tokenizer["model"]["vocab"]]
    pieces += [f"<unused_{i}>" for i in range(len(pieces), config["vocab_size"])]
    spec.register_source_vocabulary(pieces)
    spec.register_target_vocabulary(pieces)
    spec.config.bos_token = spec.config.decoder_start_token = "<pad>"
    spec.validate()
    spec.optimize()  # Stores equal tensors once.
    spec.save(str(target))


class _Weights:
    def __init__(self, path: Path, max_distance: int) -> None:
        self._path = path
        self._max_distance = np.int32(max_distance)

    def read(self, name: str) -> NDArray[np.float32]:
        # Opened for each tensor: an open file is mapped, and every page read would stay resident.
        with safe_open(self._path, framework="numpy") as file:
            return np.asarray(file.get_tensor(f"{name}.weight"), dtype=np.float32)

    def fill(self, layer: Any, *names: str) -> None:
        """Quantise at once, so that the float weights are never all in memory."""
        layer.weight = np.concatenate([self.read(name) for name in names])
        layer.validate()
        layer.optimize("int8")

    def fill_stack(self, stack: Any, side: str) -> None:
        stack.scale_embeddings = False
        stack.layer_norm.gamma = self.read(f"{side}.final_layer_norm")
        bias = self.read(f"{side}.block.0.layer.0.SelfAttention.relative_attention_bias")
        for index, layer in enumerate(stack.layer):
            block = f"{side}.block.{index}.layer"
            layer.self_attention.relative_attention_bias = bias
            layer.self_attention.relative_attention_max_distance = self._max_distance
            self.fill_attention(layer.self_attention, f"{block}.0", "SelfAttention", "qkv", "o")
            if side == "decoder":
                self.fill_attention(
                    layer.attention, f"{block}.1", "EncDecAttention", "q", "kv", "o"
                )
            self.fill_feed_forward(layer.ffn, f"{block}.{2 if side == 'decoder' else 1}")

    def fill_attention(self, attention: Any, scope: str, kind: str, *joined: str) -> None:
        attention.queries_scale = 1.0
        attention.layer_norm.gamma = self.read(f"{scope}.layer_norm")
        for linear, parts in zip(attention.linear, joined, strict=True):
            self.fill(linear, *(f"{scope}.{kind}.{part}" for part in parts))

    def fill_feed_forward(self, ffn: Any, scope: str) -> None:
        ffn.layer_norm.gamma = self.read(f"{scope}.layer_norm")
        self.fill(ffn.linear_0, f"{scope}.DenseReluDense.wi_0")
        self.fill(ffn.linear_0_noact, f"{scope}.DenseReluDense.wi_1")
        self.fill(ffn.linear_1, f"{scope}.DenseReluDense.wo")
