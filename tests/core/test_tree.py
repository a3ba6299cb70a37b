from lxml import etree

from clipdown import tree


def parse(xml):
    return etree.fromstring(xml)


def test_drop_keeps_the_text_on_both_sides():
    root = parse("<p>a<b>x</b>c<i>y</i>d<b>z</b>e</p>")
    for bold in root.findall("b"):
        tree.drop(bold)
    assert etree.tostring(root) == b"<p>ac<i>y</i>de</p>"


def test_replace_takes_a_descendant_and_keeps_the_tail():
    root = parse("<p><b>x<i>y</i>z</b>tail</p>")
    tree.replace(root[0], root[0][0])
    assert etree.tostring(root) == b"<p><i>y</i>tail</p>"


def test_short_text_gives_up_past_its_limit():
    root = parse("<p> a <b>b\n c</b> </p>")
    assert (tree.short_text(root, 5), tree.short_text(root, 4)) == ("a b c", None)


def test_outermost_leaves_out_nested_matches_and_the_root():
    root = parse('<b><i><b n="1"><b/></b></i><b n="2"/></b>')
    assert [element.get("n") for element in tree.outermost(root, "b")] == ["1", "2"]
