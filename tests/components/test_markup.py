from html.parser import HTMLParser

from hypothesis import given
from hypothesis import strategies as st

from dontguess.components.markup import h, highlighted

awkward = st.lists(st.sampled_from([*"<>&\"'$`{}@\\\n*a ", "<b>", "&amp;", "${x}"])).map("".join)


class Parsed(HTMLParser):
    def __init__(self, markup):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(markup)

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs)))

    def handle_data(self, data):
        self.text += data


@given(awkward)
def test_text_stays_text_in_elements_and_attributes(text):
    markup = h("p", [text, None], title=text)
    parsed = Parsed(markup)
    assert (parsed.tags, parsed.text) == ([("p", {"title": text})], text)
    assert not set(markup) & set("$`{}\n")


def test_overlapping_highlights_keep_the_text_whole():
    assert highlighted("a<cde", [(0, 3, "x"), (2, 4, "y")]) == (
        '<mark class="x">a&lt;</mark><mark class="x y">c</mark><mark class="y">d</mark>e'
    )
