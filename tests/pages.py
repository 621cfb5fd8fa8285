"""Reads what was printed, as a browser or a Markdown viewer would."""

from html.parser import HTMLParser

from markdown_it import MarkdownIt

ACTIVE_TAGS = {"script", "iframe", "object", "embed", "link", "base", "form", "image", "use", "video", "audio"}


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.text, self.styles = [], [], "", ""
        self.feed(html)

    @classmethod
    def of_markdown(cls, source):
        """As the most trusting of viewers, which passes raw HTML and follows any link."""
        parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
        parser.validateLink = lambda url: True
        return cls(parser.render(source))

    def handle_starttag(self, tag, attributes):
        # A label in a drawing takes one of these for each line that it wraps to.
        if tag != "text":
            self.tags.append(tag)
        self.attributes += attributes

    def handle_data(self, data):
        if self.cdata_elem == "style":
            self.styles += data
        else:
            self.text += data

    @property
    def dangers(self):
        """Whatever could run, load something, or lead anywhere but to the page itself or the web."""
        styles = [self.styles, *(value for name, value in self.attributes if name == "style")]
        return [
            *(tag for tag in self.tags if tag in ACTIVE_TAGS),
            *(name for name, _ in self.attributes if name.startswith("on")),
            *(value for name, value in self.attributes if name == "src" and not value.startswith("data:image/")),
            *(
                value
                for name, value in self.attributes
                if name == "href" and not value.lower().startswith(("#", "http://", "https://", "mailto:"))
            ),
            *(style for style in styles if "@import" in style or "url(" in style.replace("url(data:", "")),
        ]
