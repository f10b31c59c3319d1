"""Parse the HTML into a tree of what is visible on paper, each node with its CSS."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any
from xml.etree.ElementTree import Element

import cssselect2
import tinyhtml5

from reportgen.frozen import frozen
from reportgen.writing.css import Cascade, Properties, is_for_paper

SVG = "{http://www.w3.org/2000/svg}svg"

# XML has no way to write these, and a browser shows nothing for them.
_UNWRITABLE = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_UNWRITABLE_SPACE = re.compile("[\x0b\x0c\x85]")


@frozen
class Node:
    """An element. An SVG drawing has no `children`; its shapes stay in `element`."""

    element: Element
    css: Properties
    children: list[Node | str]

    @property
    def tag(self) -> str:
        return self.element.tag

    @property
    def classes(self) -> list[str]:
        return self.attribute("class").split()

    @property
    def text(self) -> str:
        return "".join(child if isinstance(child, str) else child.text for child in self.children)

    def attribute(self, name: str) -> str:
        return self.element.get(name, "")

    def integer(self, name: str, default: int) -> int:
        value = self.attribute(name).strip()
        return int(value) if value.isdecimal() else default

    def tagged(self, *tags: str) -> list[Node]:
        """The children that have one of these tags."""
        return [child for child in self.children if isinstance(child, Node) and child.tag in tags]

    def descendants(self) -> Iterator[Node]:
        for child in self.children:
            if isinstance(child, Node):
                yield child
                yield from child.descendants()


def parse_page(html: str) -> Node:
    """The root element."""
    root = tinyhtml5.parse(html, namespace_html_elements=False)
    for element in root.iter():
        element.text = _writable(element.text or "")
        element.tail = _writable(element.tail or "")
        element.attrib = {name: _writable(value) for name, value in element.items()}
    cascade = Cascade(style.text for style in root.iter("style") if is_for_paper(style.get("media", "")))
    return _styled(cssselect2.ElementWrapper.from_html_root(root), cascade, {})


def _styled(wrapper: Any, cascade: Cascade, inherited: Properties) -> Node:
    element = wrapper.etree_element
    node = Node(element, cascade.properties(wrapper, inherited), [])
    if node.tag == SVG or node.css.get("display") == "none":
        return node
    styled = {child.etree_element: _styled(child, cascade, node.css) for child in wrapper.iter_children()}
    node.children.append(element.text)
    for child in element:
        # Comments are children too, but have no style.
        if child in styled and styled[child].css.get("display") != "none":
            node.children.append(styled[child])
        node.children.append(child.tail)
    return node


def _writable(text: str) -> str:
    return _UNWRITABLE.sub("", _UNWRITABLE_SPACE.sub(" ", text))
