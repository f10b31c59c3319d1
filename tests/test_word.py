"""Word output, read back with python-docx and checked by an independent OOXML validator."""

import base64
import io
import random
import time
import zipfile
from xml.etree import ElementTree

import docx
import pytest
from docx.oxml.ns import qn
from PIL import Image

from reportgen import ReportgenError
from reportgen.resources import TEMPLATES
from reportgen.writing.word.document import write_word

STYLES = ":root { --accent: #0b6aa8; --opposite: #c4500f }" + (TEMPLATES / "base.css").read_text()
SQUARE = (
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 20 10" {}><rect width="10" height="10" fill="red"/></svg>'
)
A4_TEXT_TWIPS = 170 / 25.4 * 1440


def word_bytes(body, css="", page_size="A4"):
    file = io.BytesIO()
    html = f'<html lang="en"><title>Fruit</title><style>{STYLES}{css}</style><body>{body}'
    assert write_word(html, page_size, file) == []
    return file.getvalue()


def converted(body, **keywords):
    return docx.Document(io.BytesIO(word_bytes(body, **keywords)))


def found(document, path):
    return document.element.xpath(path)


def styled(document):
    return [(paragraph.style.name, paragraph.text) for paragraph in document.paragraphs]


def pictures(document):
    return [
        Image.open(io.BytesIO(document.part.related_parts[key].blob)) for key in found(document, "//a:blip/@r:embed")
    ]


def data_address(kind, content):
    return f"data:image/{kind};base64,{base64.b64encode(content).decode()}"


def logo(kind="png", **keywords):
    file = io.BytesIO()
    Image.new("RGB", (80, 40), "red").save(file, kind, **keywords)
    return data_address(kind, file.getvalue())


def table_html(rows, header=()):
    head = "".join(f"<th>{name}</th>" for name in header)
    body = "".join(f"<tr><th>{row[0]}</th>" + "".join(f"<td>{cell}</td>" for cell in row[1:]) for row in rows)
    return f"<table><thead><tr>{head}</thead><tbody>{body}</table>"


def cells_of(table):
    return [[cell.text for cell in row.cells] for row in table.rows]


def schema_errors(content, folder):
    from openxml_audit import OpenXmlValidator

    (folder / "checked.docx").write_bytes(content)
    return [str(error) for error in OpenXmlValidator().validate(folder / "checked.docx").errors]


def test_tags_and_classes_become_named_styles():
    document = converted(
        '<p class="kicker">k</p><h1>a</h1><section><h2>b</h2><h3>c</h3><p class="headline">d</p><p>e</p>'
        '<p class="aside">f</p><p class="caution">g</p><details><summary>h</summary>i</details><footer>j</footer>'
    )
    names = ["Kicker", "Title", "Heading 1", "Heading 2", "Headline", "Normal", "Aside", "Caution", "Caption"]
    assert styled(document) == list(zip([*names, "Normal", "Normal"], "kabcdefghij", strict=True))
    assert document.styles["Heading 1"].element.xpath(".//w:outlineLvl/@w:val") == ["0"]


def test_spaces_collapse_except_in_preformatted_text():
    document = converted("<p>\n one \n <b> two </b> three<!-- no --> four<br>\n five </p> <pre>a   b\n c</pre>")
    assert [text for _, text in styled(document)] == ["one two three four\nfive", "a   b\n c"]


def test_the_pages_css_colours_and_hides():
    css = ":root { --accent: rgb(0, 128, 0) } .secret { display: none } @media screen { p { display: none } }"
    body = '<p>plain <b class="grade firm">firm</b><span class="secret">x</span></p><p hidden>y</p><script>z</script>'
    document = converted(body, css=css)
    [paragraph] = document.paragraphs
    runs = [(run.text, run.bold, run.font.color.rgb) for run in paragraph.runs]
    assert runs == [("plain ", None, None), ("firm", True, (0, 128, 0))]
    assert document.styles["Kicker"].font.color.rgb == (0, 128, 0)


def test_lists_nest_and_each_counts_for_itself():
    document = converted('<ol start="3"><li>a<ul><li>b</ul><li><p>c</p><p>d</p></ol><ol><li>e</ol>')
    names = ["List Number", "List Bullet", "List Number", "List Continue", "List Number"]
    assert styled(document) == list(zip(names, "abcde", strict=True))
    assert found(document, "//w:ilvl/@w:val") == ["0", "1", "0", "0"]
    a, _, c, e = found(document, "//w:numId/@w:val")
    assert a == c != e
    numbering = document.part.numbering_part.element
    assert numbering.xpath(f"w:num[@w:numId={a}]//w:startOverride/@w:val") == ["3"]


def test_contents_is_a_field_whose_entries_lead_to_the_headings():
    nav = '<nav><p class="title">Contents</p><ol><li><a href="#a">First</a></ol></nav>'
    document = converted(
        f'{nav}<section id="a"><h2>First</h2><h3>Minor</h3>{"<p>A line." * 45}</section><h2>Second</h2>'
    )
    assert found(document, "//w:sdt//w:instrText")[0].text.split()[0] == "TOC"
    assert found(document, "//w:sdt//w:t/text()") == ["Contents", "First", "1", "Second", "2"]
    assert document.settings.element.xpath("w:updateFields")
    anchors = found(document, "//w:sdt//w:hyperlink/@w:anchor")
    assert [field.text.split()[:2] for field in found(document, "//w:sdt//w:instrText")[1:]] == [
        ["PAGEREF", anchor] for anchor in anchors
    ]
    targets = [found(document, f'//w:p[w:bookmarkStart/@w:name="{anchor}"]')[0].text for anchor in anchors]
    assert targets == ["First", "Second"]


def test_a_figure_is_an_svg_with_live_text_over_a_png():
    document = converted('<svg viewBox="0 0 90 40" style="--width: 90"><text y="20">R&amp;D</text></svg>')
    [blip] = found(document, "//a:blip")
    png, svg = (document.part.related_parts[each.get(qn("r:embed"))] for each in (blip, blip.find(".//{*}svgBlip")))
    assert (png.content_type, svg.content_type) == ("image/png", "image/svg+xml")
    assert ElementTree.fromstring(svg.blob).findtext("{http://www.w3.org/2000/svg}text") == "R&D"


def test_links_lead_to_the_web_or_into_the_document_and_nowhere_else():
    addresses = ["https://example.org/a b", "#there", "#nowhere", "file:///notes.txt", "javascript:go()"]
    links = "".join(f'<a href="{address}">{number}</a>' for number, address in enumerate(addresses))
    document = converted(f'<p>{links}</p><div id="there"><p>end</p></div>')
    first, last = document.paragraphs
    web, inner = first.hyperlinks
    assert first.text == "01234"
    assert web.address == "https://example.org/a%20b"
    assert last._p.xpath("w:bookmarkStart/@w:name") == [inner.fragment]


def test_a_table_has_its_caption_a_repeating_header_alignment_and_shading():
    document = converted(
        "<table><caption>Pairs</caption><thead><tr><th>Name<th>With<th>r</thead>"
        '<tr><th>Tea<td class="text">Jam<td style="background:#a1b2c3">0.5</table>'
    )
    [table] = document.tables
    assert styled(document)[0] == ("Caption", "Pairs")
    assert table.style.name == "Report Table"
    assert cells_of(table) == [["Name", "With", "r"], ["Tea", "Jam", "0.5"]]
    assert [bool(row._tr.xpath("w:trPr/w:tblHeader")) for row in table.rows] == [True, False]
    assert [cell._tc.xpath(".//w:jc/@w:val") for cell in table.rows[1].cells] == [[], [], ["right"]]
    assert [cell._tc.xpath("w:tcPr/w:shd/@w:fill") for cell in table.rows[1].cells] == [[], [], ["A1B2C3"]]


def test_spans_and_short_rows_fill_the_grid():
    document = converted('<table><tr><td rowspan="2">a<td colspan="2">b<tr><td>c<td>d<tr><td>e</table>')
    assert cells_of(document.tables[0]) == [["a", "b", "b"], ["a", "c", "d"], ["e", "", ""]]


@pytest.mark.parametrize(("style", "kept"), [("", [0, 1, 29]), ("break-inside: avoid", list(range(30)))])
def test_a_long_table_breaks_between_pages_but_leaves_no_row_alone(style, kept):
    [table] = converted(f'<div style="{style}">' + table_html([["a", 1]] * 30, ["Name", "Value"])).tables
    assert [number for number, row in enumerate(table.rows) if row._tr.xpath(".//w:keepNext")] == kept


def test_tables_never_touch():
    document = converted(table_html([["a", 1]]) + table_html([["b", 2]]))
    assert [child.tag for child in document.element.body] == [
        qn(f"w:{tag}") for tag in ["tbl", "p", "tbl", "p", "sectPr"]
    ]


def test_bars_lie_on_the_side_of_their_sign():
    bars = [("up", 40, 50), ("down", 20, 30)]
    row = '<tr><td class="bar"><i class="{}" style="width:{}%;margin-left:{}%"></i>'
    document = converted("<table>" + "".join(row.format(*bar) for bar in bars) + "</table>")
    assert found(document, "//w:tc//w:pPr/w:shd/@w:fill") == ["0B6AA8", "C4500F"]
    indents = [int(indent) / A4_TEXT_TWIPS for indent in found(document, "//w:ind/@w:left | //w:ind/@w:right")]
    assert indents == pytest.approx([0.5, 0.1, 0.3, 0.5], abs=0.01)


def test_the_largest_correlation_matrix_is_one_table_whose_numbers_fit():
    [table] = converted(table_html([["A long name for a variable", *["−.88"] * 21]] * 3, range(22))).tables
    size = table.cell(1, 1).paragraphs[0].style.font.size.pt
    # In Arial, the minus sign, the point and a digit are 0.584, 0.278 and 0.556 em wide.
    assert min(column.width.pt for column in table.columns) > size * (0.584 + 0.278 + 2 * 0.556) + 2


@pytest.mark.parametrize("seed", range(6))
def test_any_table_fits_the_page_and_keeps_every_cell_under_its_heading(seed):
    chance = random.Random(seed)
    header = [f"h{column}" + "x" * chance.randrange(20) for column in range(2 + 8 * seed)]
    rows = [[f"row {row}", *(str(chance.randrange(10 ** chance.randint(1, 12))) for _ in header[1:])] for row in "ab"]
    read = {}
    for table in converted(table_html(rows, header)).tables:
        assert sum(column.width.twips for column in table.columns) == pytest.approx(A4_TEXT_TWIPS, abs=20)
        names, *lines = cells_of(table)
        read |= {(line[0], name): cell for line in lines for name, cell in zip(names, line, strict=True)}
        size = table.cell(1, 1).paragraphs[0].style.font.size.pt
        assert all(cell.width.pt > 0.556 * size * len(cell.text) for cell in table.rows[1].cells[1:])
    assert read == {(row[0], name): cell for row in rows for name, cell in zip(header, row, strict=True)}


def test_no_table_has_more_columns_than_word_opens():
    assert [len(table.columns) for table in converted(table_html([["1"] * 64])).tables] == [32, 33]


def test_a_figure_is_a_picture_kept_with_its_title_and_caption():
    svg = SQUARE.format('aria-label="A red square" style="--width: 144"')
    document = converted(f'<figure><p class="title">Title</p>{svg}<figcaption>Note</figcaption></figure>')
    assert styled(document) == [("Caption", "Title"), ("Figure", ""), ("Figure Note", "Note")]
    assert [paragraph.paragraph_format.keep_with_next for paragraph in document.paragraphs] == [True, True, None]
    assert found(document, "//wp:docPr/@descr") == ["A red square"]
    [shape], [image] = document.inline_shapes, pictures(document)
    assert (shape.width.inches, shape.height.inches, image.size) == (2, 1, (340, 170))
    assert [image.getpixel((x, 85)) for x in (85, 255)] == [(255, 0, 0, 255), (255, 255, 255, 255)]


@pytest.mark.parametrize("kind", ["png", "jpeg", "webp", "svg"])
def test_a_logo_floats_at_the_size_that_it_asks_for(kind):
    address = data_address("svg+xml", SQUARE.format("").encode()) if kind == "svg" else logo(kind)
    document = converted(f'<img src="{address}" alt="Logo" style="float: right; height: 1in"><h1>Title</h1>')
    assert styled(document) == [("Title", "Title")]
    assert found(document, "//wp:anchor/wp:positionH/wp:align/text()") == ["right"]
    assert found(document, "//wp:extent/@*") == ["1828800", "914400"]
    assert pictures(document)[0].convert("RGB").getpixel((5, 5)) == pytest.approx((255, 0, 0), abs=3)


def test_a_photograph_is_turned_upright_and_never_wider_than_the_text():
    exif = Image.Exif()
    exif[0x0112] = 6
    document = converted(f'<img src="{logo("jpeg", exif=exif)}"><img src="{logo()}" width="5000">')
    assert pictures(document)[0].size == (40, 80)
    assert document.inline_shapes[1].width.twips == pytest.approx(A4_TEXT_TWIPS, abs=1)


@pytest.mark.parametrize(
    "markup",
    [
        '<img src="{}">',
        '<img src="file://{}">',
        '<svg><image href="{}"/></svg>',
        '<svg><filter id="f"><feImage xlink:href="{}"/></filter></svg>',
    ],
)
def test_no_file_is_loaded(markup, tmp_path):
    Image.new("RGB", (4, 4), "red").save(tmp_path / "logo.png")
    with pytest.raises(ReportgenError, match="may load no file or address"):
        word_bytes(markup.format(tmp_path / "logo.png"))


def test_a_drawing_inside_a_drawing_loads_no_file(tmp_path):
    Image.new("RGB", (4, 4), "red").save(tmp_path / "logo.png")
    frame = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 4 4"><image width="4" height="4" href="{}"/></svg>'
    inner = data_address("svg+xml", frame.format(tmp_path / "logo.png").encode())
    assert pictures(converted(frame.format(logo())))[0].getbbox()
    assert not pictures(converted(frame.format(inner)))[0].getbbox()


@pytest.mark.parametrize("address", [data_address("png", b"no picture"), data_address("svg+xml", b"<svg"), "data:"])
def test_a_damaged_picture_is_named(address):
    with pytest.raises(ReportgenError, match="'Our logo' is damaged"):
        word_bytes(f'<img src="{address}" alt="Our logo">')


def test_letters_that_no_font_has_are_reported():
    private_use = "\U0010fffd"
    [message] = write_word(f"<svg><text>é → {private_use}</text></svg>", "A4", io.BytesIO())
    assert message.startswith(f"No font on this machine has {private_use}, ")


def test_users_text_stays_text():
    text = "&lt;/w:t&gt; &amp; { TOC } a\x01b&#2;c\x0bd \ud800東京"
    document = converted(f"<p>{text}</p>" + SQUARE.format('aria-label="a\x01b"'))
    assert document.paragraphs[0].text == "</w:t> & { TOC } abc d 東京"
    assert found(document, "//wp:docPr/@descr") == ["ab"]


def test_right_to_left_names_are_flagged_and_keep_their_order():
    [paragraph] = converted("<p>High in <bdi>תל אביב 2</bdi>, <bdi>الوزن</bdi> and <bdi>tea</bdi></p>").paragraphs
    assert [run.text for run in paragraph.runs if run.font.rtl] == ["תל אביב 2", "الوزن"]
    assert paragraph.text == "High in תל אביב 2\u200e, الوزن\u200e and tea"


@pytest.mark.parametrize(("page_size", "millimetres"), [("A4", (210, 297)), ("Letter", (215.9, 279.4))])
def test_paper_and_page_numbers(page_size, millimetres):
    [section] = converted("<p>a</p>", page_size=page_size).sections
    assert (section.page_width.mm, section.page_height.mm) == pytest.approx(millimetres, abs=0.1)
    assert section.header.paragraphs[0].text == "Fruit"
    for footer in (section.footer, section.first_page_footer):
        assert footer._element.xpath(".//w:instrText/text()") == [" PAGE "]


def test_the_file_tells_neither_who_made_it_nor_when(monkeypatch):
    body = f'<h2>a</h2><img src="{logo()}">'
    first = word_bytes(body)
    monkeypatch.setattr(time, "time", lambda: 2e9)
    assert word_bytes(body) == first
    with zipfile.ZipFile(io.BytesIO(first)) as package:
        assert [name for name in package.namelist() if name.startswith("docProps")] == ["docProps/core.xml"]
    properties = docx.Document(io.BytesIO(first)).core_properties
    assert [child.text for child in properties._element] == ["reportgen", "Fruit", "en"]


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(4))
def test_any_nesting_of_markup_is_valid_and_loses_no_word(seed, tmp_path):
    chance, words = random.Random(seed), []
    wrappers = [
        f"<{tag}>{{}}</{tag}>"
        for tag in ["p", "div", "h2", "b", "i", "u", "s", "small", "sup", "code", "bdi", "pre", "figure", "mark"]
    ] + [
        "<ol><li>{}</ol>",
        "<ul>{}</ul>",
        '<div class="pair"><figure>{}</figure><figure></figure></div>',
        '<div id="a" style="break-before: page; background: tan; text-align: center">{}</div>',
        '<a href="#a">{}</a>',
        '<a href="https://example.org">{}</a>',
        '<table><caption>c</caption><tr><td rowspan="2">{}<th colspan="2"><tr><tr></table>',
    ]
    extras = ["", "<br>", "<hr>", " שלום ", "<table></table>", f'<img src="{logo()}" style="float: left">']

    def markup(depth):
        if not depth:
            words.append(f"w{len(words)}.")
            return words[-1] + chance.choice(extras)
        return "".join(chance.choice(wrappers).format(markup(depth - 1)) for _ in range(2))

    content = word_bytes(markup(7) + '<nav><ol><li><a href="#a">a</a></ol></nav>')
    assert schema_errors(content, tmp_path) == []
    text = "".join(found(docx.Document(io.BytesIO(content)), "//w:t/text()"))
    assert [word for word in words if word not in text] == []


@pytest.mark.parametrize(("lines", "shrinks", "breaks"), [(2, False, False), (18, True, True), (30, False, False)])
def test_the_picture_before_the_contents_shrinks_if_that_keeps_it_on_the_first_page(lines, shrinks, breaks):
    figure = "<figure>" + SQUARE.format('width="420pt" height="210pt"') + "</figure>"
    contents = '<nav aria-label="Contents"><ol><li><a href="#a">Apples</a></li></ol></nav><h2 id="a">Apples</h2>'
    document = converted("<p>Pears</p>" * (lines + 6) + figure + contents)
    assert (document.inline_shapes[0].height.pt < 209) == shrinks
    assert bool(found(document, "//w:pageBreakBefore")) == breaks
