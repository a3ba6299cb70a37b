from tests.support.rendered import examples, markdown_of

EXAMPLES = {
    "pygments inline numbers": (
        '<div class="highlight-c notranslate"><div class="highlight"><pre><span></span><span '
        'class="linenos">1</span>int a;\n<span class="linenos">2</span><span class="hll">int '
        "b;\n</span></pre></div></div>",
        "```c\nint a;\nint b;\n```",
    ),
    "mkdocs table with a file name": (
        '<div class="language-py highlight"><table class="highlighttable"><tr><th '
        'colspan="2" class="filename"><span class="filename">a.py</span></th></tr><tr><td '
        'class="linenos"><div class="linenodiv"><pre><span class="normal"><a href="#l1">1</a>'
        '</span></pre></div></td><td class="code"><div><pre><code><span id="s1"><a id="l1">'
        "</a>go()\n</span></code></pre></div></td></tr></table></div>",
        "a.py\n\n```py\ngo()\n```",
    ),
    "prism with rows and a toolbar": (
        '<div class="code-toolbar"><pre class="line-numbers language-js"><code '
        'class="language-js">a = <span class="token number">1</span>;<span '
        'aria-hidden="true" class="line-numbers-rows"><span></span></span></code></pre><div '
        'class="toolbar"><div class="toolbar-item"><span>JavaScript</span></div><div '
        'class="toolbar-item"><button><span>Copy</span></button></div></div></div>',
        "```js\na = 1;\n```",
    ),
    "a line that is only a number": (
        '<pre class="line-numbers"><code class="line-numbers"><span class="line line-number">'
        '42</span>\n<span class="line line-number">x</span></code></pre>',
        "```\n42\nx\n```",
    ),
    "react-syntax-highlighter": (
        '<pre><code class="language-go"><span><span class="comment linenumber '
        'react-syntax-highlighter-line-number">1</span>a\n</span><span><span class="comment '
        'linenumber react-syntax-highlighter-line-number">2</span>b</span></code></pre>',
        "```go\na\nb\n```",
    ),
    "numbers in a code element of their own": (
        '<pre><code style="float:left"><span class="react-syntax-highlighter-line-number">1\n'
        '</span><span class="react-syntax-highlighter-line-number">2\n</span></code><code>a\n'
        "b</code></pre>",
        "```\na\nb\n```",
    ),
    "unnamed numbers that are hidden from readers": (
        '<pre><code><div><span aria-hidden="true">1</span><span>a</span></div><div><span '
        'aria-hidden="true">2</span><span>b</span></div></code></pre>',
        "```\na\nb\n```",
    ),
    "highlight.js line numbers": (
        '<pre><code class="hljs lua"><table class="hljs-ln"><tr><td class="hljs-ln-numbers">'
        '<div data-line-number="1"></div></td><td class="hljs-ln-code">a</td></tr><tr><td '
        'class="hljs-ln-numbers"></td><td class="hljs-ln-code"> </td></tr><tr><td '
        'class="hljs-ln-numbers"></td><td class="hljs-ln-code">  b</td></tr></table></code>'
        "</pre>",
        "```lua\na\n\n  b\n```",
    ),
    "hexo": (
        '<figure class="highlight bash"><table><tr><td class="gutter"><pre><span '
        'class="line">1</span><br><span class="line">2</span><br></pre></td><td class="code">'
        '<pre><span class="line">cd a</span><br><span class="line">ls</span><br></pre></td>'
        "</tr></table></figure>",
        "```bash\ncd a\nls\n```",
    ),
    "gist": (
        '<table class="highlight" data-tagsearch-lang="Python"><tr><td class="blob-num" '
        'data-line-number="1"></td><td class="blob-code blob-code-inner">if a:</td></tr><tr>'
        '<td class="blob-num"></td><td class="blob-code">\n</td></tr><tr><td '
        'class="blob-num"></td><td class="blob-code">    b</td></tr></table>',
        "```python\nif a:\n\n    b\n```",
    ),
    "github file": (
        '<div class="react-code-file-contents"><div class="react-line-numbers"><div>1</div>'
        '<div>2</div></div><div class="react-code-lines"><div><div class="react-file-line">'
        'a</div></div><div><div class="react-file-line">  b</div></div></div></div><textarea '
        'id="read-only-cursor-text-area" readonly>a\n  b</textarea>',
        "```\na\n  b\n```",
    ),
    "gitlab file": (
        '<div class="file-content code"><div class="line-numbers"><a href="#L1">1</a> <a '
        'href="#L2">2</a></div><div class="blob-content"><pre class="code highlight"><code>'
        '<span id="LC1" class="line" lang="ruby">a</span>\n<span id="LC2" class="line" '
        'lang="ruby">b</span></code></pre></div></div>',
        "```ruby\na\nb\n```",
    ),
    "vitepress": (
        '<div class="language-ts line-numbers-mode"><button title="Copy Code" class="copy">'
        '</button><span class="lang">ts</span><pre class="shiki"><code><span class="line">'
        'a</span>\n<span class="line">b</span></code></pre><div class="line-numbers-wrapper" '
        'aria-hidden="true"><span class="line-number">1</span><br><span class="line-number">'
        "2</span><br></div></div>",
        "```ts\na\nb\n```",
    ),
    "shiki without newlines": (
        '<pre><code><span class="line">a</span><span class="line"></span><span class="line">'
        "b</span></code></pre>",
        "```\na\n\nb\n```",
    ),
    "expressive code": (
        '<figure class="frame is-terminal"><figcaption class="header"><span class="title">'
        '</span><span class="sr-only">Terminal window</span></figcaption><pre '
        'data-language="sh"><code><div class="ec-line"><div class="gutter"><div class="ln">'
        '1</div></div><div class="code">a</div></div><div class="ec-line"><div class="code">'
        '\n</div></div><div class="ec-line"><div class="code">b</div></div></code></pre><div '
        'class="copy"><button data-code="a"><div></div></button></div></figure>',
        "```sh\na\n\nb\n```",
    ),
    "twoslash popups": (
        '<pre class="twoslash"><code><span class="line">let <span class="twoslash-hover">'
        '<span class="twoslash-popup-container"><code>let a: 1</code></span>a</span> = '
        "1</span></code></pre>",
        "```\nlet a = 1\n```",
    ),
    "mdn": (
        '<div class="code-example"><div class="example-header"><span class="language-name">'
        'css</span></div><pre class="brush: css notranslate"><code>a {}</code></pre></div>',
        "```css\na {}\n```",
    ),
    "chatgpt": (
        '<pre><div class="contain-inline-size"><div class="flex">python</div><div '
        'class="sticky"><button>Copy code</button></div><div class="overflow-y-auto"><code '
        'class="whitespace-pre! language-python">a\n  b</code></div></div></pre>',
        "```python\na\n  b\n```",
    ),
    "chatgpt with an editor": (
        '<pre><div><div><div>Bash</div><button aria-label="Copy"></button></div><div '
        'class="cm-editor"><div class="cm-content"><span>ls</span><br><span>pwd</span></div>'
        "</div></div></pre>",
        "```bash\nls\npwd\n```",
    ),
    "claude": (
        '<div class="relative group/copy"><div><button><span>Copy</span></button></div><div '
        'class="text-text-500">rust</div><div><pre class="code-block__code"><code '
        'class="language-rust">a</code></pre></div></div>',
        "```rust\na\n```",
    ),
    "gemini": (
        '<code-block><div class="code-block"><div class="code-block-decoration"><span>'
        'C++</span><div class="buttons"><button><mat-icon>content_copy</mat-icon></button>'
        "</div></div><div><pre><code>a;</code></pre></div></div></code-block>",
        "```cpp\na;\n```",
    ),
    "a file name above the sample": (
        '<div class="code-block"><div class="header"><span>app/main.py</span><button>'
        "Copy</button></div><pre><code>a</code></pre></div>",
        "app/main.py\n\n```\na\n```",
    ),
    "a heading and a sentence beside the sample": (
        '<div class="example"><h3>Python</h3><div>Run</div><p>Copy</p><pre>a</pre><div>Then '
        "wait.</div></div>",
        "### Python\n\nRun\n\nCopy\n\n```\na\n```\n\nThen wait.",
    ),
    "codemirror 5": (
        '<div class="CodeMirror"><div class="CodeMirror-measure"><pre '
        'class="CodeMirror-line-like">xxxxxxxxxx</pre></div><div><div '
        'class="CodeMirror-linenumber">1</div><pre class="CodeMirror-line"><span>a</span>'
        '</pre></div><div><pre class="CodeMirror-line"><span>&#8203;</span></pre></div><div>'
        '<pre class="CodeMirror-line">  b</pre></div></div>',
        "```\na\n\n  b\n```",
    ),
    "monaco": (
        '<div data-mode-id="json"><div class="monaco-editor"><div class="line-numbers">'
        '1</div><div class="view-lines"><div style="top:19px" class="view-line">'
        '&nbsp;&nbsp;1]</div><div style="top:0px" class="view-line">[</div></div></div></div>',
        "```json\n[\n  1]\n```",
    ),
    "ace": (
        '<pre class="ace_editor"><div class="ace_gutter"><div>1</div></div><div '
        'class="ace_line">a</div><div class="ace_line">b</div><div>XXXXXXXX</div></pre>',
        "```\na\nb\n```",
    ),
    "crayon": (
        '<div class="crayon-syntax"><div class="crayon-toolbar"><span '
        'class="crayon-language">Python</span></div><textarea class="crayon-plain" readonly>'
        'a\nb</textarea><table><tr><td class="crayon-nums"><div>1</div></td><td '
        'class="crayon-code"><div class="crayon-line">a</div><div class="crayon-line">b</div>'
        "</td></tr></table></div>",
        "```python\na\nb\n```",
    ),
    "enlighter": (
        '<div class="enlighter-default enlighter-l-java"><div class="enlighter"><div><div>'
        'a</div></div></div><div class="enlighter-raw">a</div></div><pre '
        'class="EnlighterJSRAW enlighter-origin">a</pre>',
        "```java\na\n```",
    ),
    "prettify": (
        '<pre class="prettyprint lang-py linenums"><ol class="linenums"><li>a</li><li> </li>'
        "<li>  b</li></ol></pre>",
        "```py\na\n \n  b\n```",
    ),
    "doxygen": (
        '<div class="fragment"><div class="line"><span class="lineno">    1</span>int <a '
        'class="code" href="f.html">f</a>();</div>\n<div class="line">}</div><div '
        'class="ttc">int f()</div></div>',
        "```\nint f();\n}\n```",
    ),
    "rustdoc": (
        '<div class="example-wrap"><pre class="rust rust-example-rendered"><code>let '
        'a;</code></pre><a class="test-arrow" href="https://play.example/">Run</a></div>',
        "```rust\nlet a;\n```",
    ),
    "confluence": (
        '<div class="code panel"><div class="codeContent"><pre class="syntaxhighlighter-pre" '
        'data-syntaxhighlighter-params="brush: sql; gutter: false">a</pre></div></div>',
        "```sql\na\n```",
    ),
    "medium": (
        '<pre><span class="a b" data-selectable-paragraph="">a<br>b</span><span class="a c" '
        'data-selectable-paragraph="">c</span></pre>',
        "```\na\nb\nc\n```",
    ),
    "pandoc": (
        '<div class="sourceCode"><pre class="sourceCode haskell"><code class="sourceCode '
        'haskell"><span id="cb1-1"><a href="#cb1-1" aria-hidden="true"></a>a</span></code>'
        "</pre></div>",
        "```haskell\na\n```",
    ),
    "mediawiki": (
        '<div class="mw-highlight mw-highlight-lang-lua"><pre>a</pre></div>',
        "```lua\na\n```",
    ),
    "pasted from an editor": (
        '<div style="font-family:Consolas,monospace;white-space:pre"><div>if a:</div><br>'
        "<div>    b</div></div>",
        "```\nif a:\n\n    b\n```",
    ),
    "a code element with line breaks": (
        "<p><code>a<br>&nbsp;&nbsp;b</code></p>",
        "```\na\n  b\n```",
    ),
    "inline code that wraps in the source": (
        "<p><code>a\nb</code></p>",
        "`a b`",
    ),
    "light and dark copies": (
        '<pre class="shiki vp-code-dark">a</pre><pre class="shiki vp-code-light">a</pre>',
        "```\na\n```",
    ),
    "prompts and diff signs stay": (
        '<pre><span style="user-select:none">$ </span>ls\n<span class="select-none">+</span>'
        "a</pre>",
        "```\n$ ls\n+a\n```",
    ),
    "a human language is not the code's": (
        '<div class="lang-en" data-lang="de"><pre lang="en">a</pre></div>',
        "```\na\n```",
    ),
    "a language cannot break the fence": (
        '<pre data-language="a`<b>">a</pre>',
        "```ab\na\n```",
    ),
    "numbered commands are a table": (
        "<table><tr><th>Step</th><th>Command</th></tr><tr><td>1</td><td><pre>ls</pre></td>"
        "</tr></table>",
        "| Step | Command |\n| --- | --- |\n| 1 | `ls` |",
    ),
    "xmp": (
        "<xmp><b>a</b></xmp>",
        "```\n<b>a</b>\n```",
    ),
    "spaces at the end of the last line": (
        "<pre>\n\n  a  \n  </pre>",
        "```\n  a  \n```",
    ),
    "sandpack": (
        '<pre class="sp-cm sp-javascript"><code><div class="cm-line">a<br></div><div '
        'class="cm-line"><br></div><div class="cm-line">b<br></div></code></pre>',
        "```javascript\na\n\nb\n```",
    ),
    "mintlify": (
        '<div class="code-block"><div><div>a.sh</div><div><button aria-label="Copy"></button>'
        '<div aria-hidden="true">Copy</div><div>Ask AI</div></div></div><div><div><pre '
        'class="shiki" language="shellscript"><code>a</code></pre></div></div></div>',
        "a.sh\n\n```shellscript\na\n```",
    ),
    "gitbook": (
        '<div><button>Copy</button><pre><code class="grid"><span class="highlight-line">'
        '<span class="highlight-line-number"></span><span>a\n</span></span><span '
        'class="highlight-line"><span class="highlight-line-number"></span><span>b</span>'
        "</span></code></pre></div>",
        "```\na\nb\n```",
    ),
    "a gutter that is a pre of its own": (
        '<div class="wrap"><pre class="line-numbers">1\n2</pre><pre class="code">a\nb</pre></div>',
        "```\na\nb\n```",
    ),
    "rows of a grid with no pre": (
        '<div class="highlight"><div class="code-line"><span class="line-number">1</span>'
        '<span>if a:</span></div><div class="code-line"><span class="line-number">2</span>'
        "<span>  b</span></div></div>",
        "```\nif a:\n  b\n```",
    ),
    "a pre for each line": (
        '<div class="code"><pre class="line">a</pre><pre class="line">  b</pre></div>',
        "```\na\n  b\n```",
    ),
    "torchlight": (
        '<pre><code class="torchlight" data-lang="php"><div class="line"><span '
        'class="line-number">1</span><span>a</span></div><div class="line"><span '
        'class="line-number">2</span>&nbsp;</div><div class="line"><span class="line-number">'
        "3</span>b</div></code></pre>",
        "```php\na\n \nb\n```",
    ),
    "a label and a copy link inside the pre": (
        '<pre><span class="code-lang">bash</span><a class="btn-clipboard" href="#">Copy</a>'
        '<code class="language-bash">ls</code></pre>',
        "```bash\nls\n```",
    ),
    "notion": (
        '<div class="notion-code-block"><div><div role="button">Python</div></div><div '
        'class="line-numbers notion-code-block"><div style="white-space:pre">a\n  b</div>'
        "</div></div>",
        "```python\na\n  b\n```",
    ),
    "a diff": (
        '<table class="diff-table"><tr><td class="blob-num">1</td><td class="blob-num"></td>'
        '<td class="blob-code"><span class="blob-code-inner" data-code-marker="-">a</span>'
        '</td></tr><tr><td class="blob-num"></td><td class="blob-num">1</td><td '
        'class="blob-code"><span class="blob-code-inner" data-code-marker="+">b</span></td>'
        "</tr></table>",
        "```\n-a\n+b\n```",
    ),
    "geshi": (
        '<div class="wp_syntax"><table><tr><td class="line_numbers"><pre>1\n2</pre></td><td '
        'class="code"><pre class="php" style="font-family:monospace;">a\nb</pre></td></tr>'
        "</table></div>",
        "```php\na\nb\n```",
    ),
    "a table of code elements": (
        '<table><tr><td class="ln">1</td><td><code>if a:</code></td></tr><tr><td class="ln">'
        "2</td><td><code>  b</code></td></tr></table>",
        "```\nif a:\n  b\n```",
    ),
    "numbered country codes are a table": (
        '<table><tr><td>1</td><td class="code">US</td></tr><tr><td>44</td><td class="code">'
        "GB</td></tr></table>",
        "| | |\n| --- | --- |\n| 1 | US |\n| 44 | GB |",
    ),
    "gatsby's highlighted lines": (
        '<pre class="gatsby-code-jsx"><code><span class="gatsby-highlight-code-line">a</span>'
        "b\nc</code></pre>",
        "```jsx\na\nb\nc\n```",
    ),
    "a list of numbers beside the sample": (
        "<div><ul><li>1</li><li>2</li></ul><pre>a\nb</pre></div>",
        "```\na\nb\n```",
    ),
    "phpbb": (
        '<div class="codebox"><p>Code: <a href="#">Select all</a></p><pre><code>a</code>'
        "</pre></div>",
        "```\na\n```",
    ),
    "output that counts is not a gutter": (
        "<div><pre>count()</pre><pre>1\n2</pre></div>",
        "```\ncount()\n```\n\n```\n1\n2\n```",
    ),
    "pages whose classes only sound like code": (
        '<div class="cm-content"><div class="code-block"><p>A</p></div><div class="fragment">'
        'B<div class="line">C</div></div></div>',
        "A\n\nB\n\nC",
    ),
    "a code element that was never closed": (
        "<div><code><p>A</p><h2>B</h2></div>",
        "A\n\n## B",
    ),
}


@examples(EXAMPLES)
def test_samples_are_verbatim_with_their_language(html, markdown):
    assert markdown_of(html) == markdown
