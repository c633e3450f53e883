//! reStructuredText.

use super::*;

#[test]
fn headings_inline_markup_and_code_are_read() {
    let page = r"
:orphan:

.. _start:

=====
Title
=====

.. contents::
   :local:

.. |name| replace:: *Widget*

Call :func:`~pkg.mod.run` on |name|, as `the guide <https://example.org>`_ and
:ref:`its notes <notes>` say [#f]_. See Python_, ``a*b`` and 2\*3. Like this::

    run()

      # deeper

.. A comment
   of two lines.

.. _Python: https://example.org

2. Set up
---------

#. First

   - Inner
#. Second

timeout
    Seconds to wait.

.. code-block:: toml
   :caption: app.toml

   a = 1

Set up
------

.. warning:: It is
   hot.

.. py:data:: DEBUG

   Off by default.

   .. versionadded:: 2.1
";
    let expected = "# Title\nCall `run()` on Widget, as the guide and its notes say. See Python, `a*b` and 2*3. Like this:\n\
        ```\nrun()\n\n  # deeper\n```\n## 2. Set up #set-up\n1. First\n  - Inner\n2. Second\n\ntimeout\nSeconds to wait.\n\napp.toml\n```toml\na = 1\n```\n\
        ## Set up #id1\nWarning\nIt is hot.\n\n`DEBUG`\nOff by default.\n\nAdded in version 2.1.";
    assert_eq!(read_file("index.rst", page), expected);
}

#[test]
fn every_kind_of_table_gives_the_same_rows() {
    for table in [
        "+------+-------+\n| Plan | Limit |\n+======+=======+\n| Free | ten   |\n|      | a day |\n+------+-------+",
        "==== =====\nPlan Limit\n==== =====\nFree ten\n     a day\n==== =====",
        ".. list-table::\n   :header-rows: 1\n\n   * - Plan\n     - Limit\n   * - Free\n     - ten\n       a day",
        ".. csv-table::\n   :header: \"Plan\", \"Limit\"\n\n   Free, \"ten a day\"",
    ] {
        assert_eq!(read_file("a.rst", table), "# a\n- Plan: Free; Limit: ten a day", "{table}");
    }
}

#[test]
fn a_table_without_a_header_keeps_its_rows_together() {
    let table = "==== =====\nFree ten\nPaid fifty\n==== =====";
    assert_eq!(read_file("a.rst", table), "# a\n- Free; ten\n- Paid; fifty");
}

#[test]
fn includes_are_read() {
    let page = ".. include:: part.inc\n\n.. literalinclude:: code.py\n   :language: python\n   :lines: 2-\n";
    let harvest =
        Folder::with(&[("a.rst", page), ("part.inc", "Shared **words**."), ("code.py", "one\ntwo\n")]).read();
    assert_eq!(shown(harvest.page("a.rst")), "# a\nShared words.\n```python\ntwo\n```");
}

#[test]
fn a_bare_reference_shows_its_targets_title() {
    let page = "See :doc:`/appfactories`, :ref:`opts`, :ref:`far-away` and `a-b`_.\n\n.. _opts:\n\nThe ``run`` options\n-------------------\n\nText.";
    let harvest =
        Folder::with(&[("use/a.rst", page), ("appfactories.rst", ".. _x:\n\nFactories\n=========\n\nText.")])
            .read();
    assert!(shown(harvest.page("use/a.rst")).contains("See Factories, The `run` options, far away and a-b."));
}
