<tool id="netmarker_diffnet_report" name="diffnet-report" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>Show the results as a PDF, a page and a workbook</description>
    <macros>
        <import>macros.xml</import>
        <import>options.xml</import>
        <import>fields.xml</import>
    </macros>
    <expand macro="runtime" operation="0337"/>
    <command><![CDATA[
        @WRITE_PARAMS@ diffnet-report &&
        diffnet-report @OPTIONS@
        && python3 -m zipfile --create '$figures' outputs/figures
    ]]></command>
    <expand macro="form_as_json"/>
    <inputs>
        <expand macro="--results"/>
        <expand macro="--matrix" help="Those that the steps read. With them the report shows scatter plots of the top edges." optional="true"/>
        <expand macro="--samples" help="The one that the steps read."/>
        <section name="names" title="Show names in place of ids">
            <expand macro="--annotations"/>
            <expand macro="--label"/>
        </section>
        <expand macro="more_diffnet_report"/>
    </inputs>
    <outputs>
        <expand macro="result" name="pdf" file="report.pdf" format="pdf" label="Report (PDF)"/>
        <expand macro="result" name="page" file="report.html" format="html" label="Web page to download"/>
        <expand macro="result" name="workbook" file="results.xlsx" format="xlsx" label="Excel workbook"/>
        <data name="figures" format="zip" label="Figures: ${tool.name} on ${on_string}"/>
    </outputs>
    <tests>
        <test expect_num_outputs="4">
            <param name="results" value="de-test.zip" ftype="zip"/>
            <output name="pdf" ftype="pdf">
                <assert_contents>
                    <has_size min="10000"/>
                </assert_contents>
            </output>
            <output name="page" ftype="html">
                <assert_contents>
                    <has_text text="3 of 12 features"/>
                    <has_text text="s β &amp;gt;5%"/>
                </assert_contents>
            </output>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Turns the results of one step, or of a whole analysis, into a report with figures, tables and a description
of the methods.

**What goes in**

Every analysis tool makes a dataset called **For the report**. Choose that of each step. In the workflow
editor, connect them all to *Results to show*.

**What comes out**

- **Report (PDF)**: click its eye icon to read it.
- **Web page**: the same report as one file. Download it, unpack the zip and open the page in your browser.
  Galaxy shows only its source, unless an administrator has allowed this tool's pages.
- **Excel workbook** with the tables.
- **Figures**, each as a file of its own, in a zip archive.
    ]]></help>
    <expand macro="citations"/>
</tool>
