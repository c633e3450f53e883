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

#[test]
fn a_heading_that_folds_its_section_is_still_a_heading() {
    let page = r##"<title>The get call - Site</title><h2>The <code>get</code> call</h2>
        <details><summary><section id="method.get"><a class="rightside" href="src">Source</a><h4>fn get()</h4></section></summary>
        <div id="r-get"><a href="#r-get">[rule.get]</a></div><p>Gets it.</details>"##;
    assert_eq!(read_file("a.html", page), "# The `get` call\n## fn get() #method.get\nGets it.");
}

#[test]
fn a_built_sites_copies_of_its_pages_are_skipped() {
    let names = [
        "book/a.html",
        "book/print.html",
        "book/.nojekyll",
        "_sources/a.rst.txt",
        "genindex.html",
        "print.html",
    ];
    let harvest = Folder::with(&names.map(|name| (name, "Text."))).read();
    assert_eq!(harvest.paths(), ["book/a.html", "print.html"]);
    harvest.assert_skipped("book/print.html", "copy of other pages");
}

#[test]
fn an_accordion_keeps_its_questions_and_closed_answers() {
    let page = "<style>.shut { display: none }</style><h1>Help</h1>
        <button aria-expanded=false aria-controls=menu>Menu</button><div id=menu hidden><a href=a>Home</a></div>
        <button class=faq-question>How long?</button><div class=shut>Ten days.</div>
        <h2><button aria-expanded=false aria-controls=b>How much?</button></h2><div id=b hidden>Five euros.<p hidden>Six.</div>";
    assert_eq!(read_file("a.html", page), "# Help\nHow long?\nTen days.\n## How much?\nFive euros.");
}

#[test]
fn a_cell_that_is_an_icon_or_merged_says_so_in_every_column() {
    let page = "<table><tr><th>Plan<th>Free<th>Paid
        <tr><td>Logs<td><i class='fa fa-times'></i><td><svg class='lucide-check mx-auto'></svg>
        <tr><td>Chat<td><img src=a.svg alt=No><td><svg></svg><span class=sr-only>Yes</span>
        <tr><td>Size<td colspan=2>5 MB</table>";
    let expected = "# a\n- Plan: Logs; Free: ✗; Paid: ✓\n- Plan: Chat; Free: No; Paid: Yes\n- Plan: Size; Free: 5 MB; Paid: 5 MB";
    assert_eq!(read_file("a.html", page), expected);
}

#[test]
fn what_a_press_or_a_wide_screen_shows_is_read_and_what_nothing_shows_is_not() {
    let page = "<p>Press <button>Save</button>.<p class='d-none d-md-block'>Wide.<p v-if=false>Never.
        <div role=tablist><a aria-expanded=false aria-controls=a>Why?</a><div id=a role=tabpanel>Because.</div></div>
        <div onclick=open()>When?</div><div style='display:none'>Soon.</div>
        <table><tr><th>Plan<th data-hidden>Cost<tr><td>Free<td>3</table>";
    assert_eq!(
        read_file("a.html", page),
        "# a\nPress Save.\n\nWide.\n\nWhy?\n\nBecause.\n\nWhen?\n\nSoon.\n- Plan: Free"
    );
}
