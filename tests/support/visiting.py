"""A visitor with no browser, who sends the requests that the page would."""

import json
import secrets


class HttpVisitor:
    """`client` is an httpx client whose base is the app, and `config` what `/config` returns."""

    def __init__(self, client, config):
        self.client, self.config = client, config
        self.session, self.token = secrets.token_hex(6), secrets.token_hex(16)

    def arrive(self, query=""):
        """Open the page, and return all that is sent to paint its first tab."""
        greeting = self.send(self.on("greet"), event={"token": self.token, "query": query})
        return self.show(greeting[1]["value"]["tab"])

    def show(self, tab):
        return json.dumps(self.send(self.on(f"show_{tab}")), ensure_ascii=False)

    def give_key(self, key, address=""):
        """In the Classroom tab, which must have been shown."""
        return self.send(self._taking(type="password")[-1], "openai", key, address)

    def paste(self, text):
        """In Probe, which must have been shown."""
        return self.send(self._taking(elem_id="probe-text")[0], text)

    def upload_pack(self, text):
        """A CSV file, in the Walkthrough."""
        files = {"files": ("own.csv", text)}
        (path,) = self.client.post("gradio_api/upload", files=files).json()
        uploaded = {"path": path, "meta": {"_type": "gradio.FileData"}}
        return self.send(self._taking(elem_classes=["dg-pack-upload"])[0], uploaded)

    def choose_model(self, name):
        """In the Walkthrough."""
        return self.send(self._taking(allow_custom_value=True)[0], name)

    def press(self, pick):
        """One of the Walkthrough's buttons."""
        (buttons,) = self._ids(elem_id="walk-controls")
        listeners = self.config["dependencies"]
        listener = next(one for one in listeners if [buttons, "click"] in one["targets"])
        return self.send(listener, event={"pick": pick})

    def leave(self):
        self.client.post("visit/gone", content=self.session)

    def on(self, event):
        listeners = self.config["dependencies"]
        return next(one for one in listeners if event in [name for _, name in one["targets"]])

    def send(self, listener, *data, event=None):
        """The last outputs of a listener, through the queue if the page would use it."""
        body = {"fn_index": listener["id"], "session_hash": self.session}
        body |= {"data": data, "event_data": event}
        if not listener["queue"]:
            return self.client.post("gradio_api/run/predict", json=body).json()["data"]
        self.client.post("gradio_api/queue/join", json=body).raise_for_status()
        stream = self.client.get("gradio_api/queue/data", params={"session_hash": self.session})
        messages = [json.loads(part[6:]) for part in stream.text.split("\n\n") if part]
        return next(m for m in messages if m["msg"] == "process_completed")["output"]["data"]

    def _ids(self, **props):
        parts = self.config["components"]
        return {part["id"] for part in parts if props.items() <= part["props"].items()}

    def _taking(self, **props):
        """The listeners that take a component with these properties."""
        wanted = self._ids(**props)
        return [one for one in self.config["dependencies"] if wanted & set(one["inputs"])]
