from tests.support.rendered import examples, markdown_of

EXAMPLES = {
    "mathjax 2": (
        '<p>So <span class="MathJax_Preview">x2</span><span class="MathJax" '
        'id="MathJax-Element-1-Frame"><nobr>x2</nobr><span class="MJX_Assistive_MathML">'
        '<math><mi>x</mi></math></span></span><script type="math/tex">x^2</script> holds.</p>',
        "So $x^2$ holds.",
    ),
    "mathjax 2 on its own line": (
        '<div class="MathJax_Display"><span class="MathJax">ab</span></div><script '
        'type="math/tex; mode=display">a\n=\nb</script>',
        "$$\na =\nb\n$$",
    ),
    "mathjax 4": (
        '<mjx-container display="true"><mjx-math data-latex="a_1"><mjx-c>a</mjx-c></mjx-math>'
        "</mjx-container>",
        "$$\na_1\n$$",
    ),
    "mathjax's svg alone": (
        '<mjx-container jax="SVG"><svg><g data-mml-node="math"><g data-mml-node="msup"><g '
        'data-mml-node="mi"><use data-c="1D465"></use></g><g data-mml-node="mn"><use '
        'data-c="32"></use></g></g></g></svg></mjx-container>',
        "$x^{2}$",
    ),
    "mathjax's html alone": (
        '<mjx-container jax="CHTML"><mjx-munderover><mjx-over><mjx-mi><mjx-c '
        'class="mjx-c1D45B TEX-I"></mjx-c></mjx-mi></mjx-over><mjx-box><mjx-munder><mjx-row>'
        '<mjx-base><mjx-mo><mjx-c class="mjx-c2211"></mjx-c></mjx-mo></mjx-base></mjx-row>'
        '<mjx-row><mjx-under><mjx-mn><mjx-c class="mjx-c31"></mjx-c></mjx-mn></mjx-under>'
        "</mjx-row></mjx-munder></mjx-box></mjx-munderover></mjx-container>",
        "$\\sum_{1}^{n}$",
    ),
    "katex's html alone": (
        '<span class="katex"><span class="katex-html" aria-hidden="true"><span class="mord">'
        '<span class="mord mathnormal">x</span><span class="msupsub"><span class="vlist-t">'
        '<span class="vlist-r"><span class="vlist"><span style="top:-3.063em"><span '
        'class="pstrut" style="height:2.7em"></span><span class="mord mtight">2</span></span>'
        "</span></span></span></span></span></span></span>",
        "$x^{2}$",
    ),
    "two katex formulas in one wrapper": (
        '<div class="mathjax"><p><math><mi>a</mi></math> and <math><mi>b</mi></math></p></div>',
        "$a$ and $b$",
    ),
    "github": (
        '<p><math-renderer class="js-inline-math">$a_1$</math-renderer></p>',
        "$a_1$",
    ),
    "stack exchange": (
        '<p>Let <span class="math-container">$a*b*c$</span> cost $5.</p>',
        "Let $a*b*c$ cost \\$5.",
    ),
    "pandoc with katex": (
        '<p><span class="math display">a_1</span></p>',
        "$$\na_1\n$$",
    ),
    "a wordpress picture": (
        '<p>So <img class="latex" src="/latex.php?latex=a" alt="a^2"> holds.</p>',
        "So $a^2$ holds.",
    ),
    "a formula service's picture": (
        '<p><img src="https://latex.codecogs.com/svg.latex?a%5E2"></p>',
        "$a^2$",
    ),
    "text that mathjax would typeset": (
        '<script src="/mathjax/tex-chtml.js"></script><p>\\(a_1\\) for $5 or $6, <code>'
        "\\(b\\)</code> \\[c\\]</p>",
        "$a_1$ for \\$5 or \\$6, `\\(b\\)`\n\n$$\nc\n$$",
    ),
    "single dollars where the page asks for them": (
        "<script>MathJax = {tex: {inlineMath: [['$', '$']]}}</script><p>$a*b*c$</p>",
        "$a*b*c$",
    ),
    "prices": (
        "<p>From $5 to $10, or $5-$8.</p><p>5$, 6$.</p>",
        "From $5 to $10, or $5-$8.\n\n5$, 6$.",
    ),
    "dollars that would read as math": (
        "<p>Use $HOME/$USER.</p>",
        "Use \\$HOME/\\$USER.",
    ),
    "roots, limits and accents": (
        "<math><mroot><mi>x</mi><mn>3</mn></mroot><munder><mo>lim</mo><mrow><mi>n</mi><mo>"
        "→</mo><mi>∞</mi></mrow></munder><mover><mi>v</mi><mo>→</mo></mover><mtext> if "
        "a </mtext><msubsup><mi>α</mi><mi>i</mi><mn>2</mn></msubsup></math>",
        "$\\sqrt[3]{x}\\lim_{n\\to\\infty}\\vec{v}\\text{ if a }\\alpha_{i}^{2}$",
    ),
    "a matrix": (
        "<math><mrow><mo>[</mo><mtable><mtr><mtd><mn>1</mn></mtd><mtd><mn>2</mn></mtd></mtr>"
        "<mtr><mtd><mn>3</mn></mtd><mtd><mn>4</mn></mtd></mtr></mtable><mo>]</mo></mrow>"
        "</math>",
        "$\\begin{bmatrix}1&2 \\\\ 3&4\\end{bmatrix}$",
    ),
    "a group under a power": (
        "<math><msup><mrow><mi>a</mi><mo>+</mo><mi>b</mi></mrow><mn>2</mn></msup></math>",
        "${a+b}^{2}$",
    ),
    "tex cannot carry a tag or a link": (
        '<p><span data-math="<script>[a](javascript:b)"></span></p>',
        "$< script>[a] (javascript:b)$",
    ),
    "tex whose typesetter is not named": (
        "<p>So \\(\\frac{a}{b}\\) and \\(c_1\\).</p>",
        "So $\\frac{a}{b}$ and $c_1$.",
    ),
    "brackets that are not tex": (
        "<p>Match \\(a\\) or pay $$ for $$.</p>",
        "Match \\\\(a\\\\) or pay \\$\\$ for \\$\\$.",
    ),
    "formulas that touch": (
        "<p><math><mi>a</mi></math><math><mi>b</mi></math>5</p>",
        "$a$ $b$ 5",
    ),
}


@examples(EXAMPLES)
def test_formulas_give_their_tex_once(html, markdown):
    assert markdown_of(html) == markdown
