//! Whole HTML pages.

use super::*;

#[test]
fn only_the_main_content_that_a_reader_sees_is_read() {
    let page = r##"<!doctype html><title>Ports | Site</title><style>.trap { display: none } @media print { .shown { display: none } }</style>
        <header><h1>Site</h1></header><nav>Home</nav><div class="sidebar">Menu</div>
        <main><div class="breadcrumbs">Docs / Ports</div><h1>Ports</h1><script>track()</script>
        <section id="default"><h2>Default<a class="headerlink" href="#default">¶</a></h2>
        <p class="shown">It is <code>8080</code>.<span hidden>One.</span><span class="sr-only">Two.</span><span class="trap">Three.</span>
        <span style="font-size: 0">Four.</span><span aria-hidden="true">Five.</span></p>
        <div class="admonition"><p class="admonition-title">Note</p><p>Above 1024.</p></div>
        <div class="highlight-sh"><div><pre><span class="linenos">1</span>serve
  --port 1</pre><button>Copy</button></div></div></section>
        <aside>Related pages</aside><footer>Edit this page</footer></main><footer>Copyright</footer>"##;
    let expected =
        "# Ports\n## Default #default\nIt is `8080`.\n\nNote\nAbove 1024.\n```sh\nserve\n  --port 1\n```";
    assert_eq!(read_file("a.html", page), expected);
}

#[test]
fn a_page_that_marks_no_content_loses_its_banner_and_menus() {
    let page = "<title>Ports - Site</title><header>Site</header><div id=menu>Home</div><p>Text.<h2>No id</h2><p>More.<div class=footer>Legal</div>";
    assert_eq!(read_file("a.htm", page), "# Ports\nText.\n## No id\nMore.");
}

#[test]
fn closed_tabs_are_read_under_their_labels() {
    let page = "<ul role=tablist><li role=tab>Linux<li role=tab>Windows</ul>\
        <div><div role=tabpanel>Use apt.</div><div role=tabpanel hidden>Use winget.</div></div>";
    assert_eq!(read_file("a.html", page), "# a\nLinux\nUse apt.\n\nWindows\nUse winget.");
}

#[test]
fn merged_cells_stay_under_their_own_columns() {
    let page = "<table><thead><tr><th rowspan=2>Plan<th colspan=2>Size<tr><th>Min<th>Max</thead>\
        <tr><td rowspan=2>Free<td>1<td>2<tr><td>3<td><ul><li>4<li>5</ul></table>";
    let expected = "# a\n- Plan: Free; Size Min: 1; Size Max: 2\n- Plan: Free; Size Min: 3; Size Max: 4, 5";
    assert_eq!(read_file("a.html", page), expected);
}

#[test]
fn the_declared_encoding_is_used() {
    assert_eq!(read_file("a.html", b"<meta charset=windows-1251><p>\xe4\xe0"), "# a\nда");
}
