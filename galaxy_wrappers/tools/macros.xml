<macros>
    <token name="@TOOL_VERSION@">0.1.0</token>
    <token name="@VERSION_SUFFIX@">0</token>
    <token name="@PROFILE@">25.1</token>
    <token name="@MATRIX_FORMATS@">tabular,tsv,csv,xlsx,excel.xls,biom1,biom2,h5ad,parquet,qza</token>
    <token name="@TABLE_FORMATS@">tabular,tsv,csv,xlsx,excel.xls</token>

    <xml name="requirements" tokens="operation">
        <edam_topics>
            <edam_topic>topic_0602</edam_topic>
            <edam_topic>topic_3360</edam_topic>
            <edam_topic>topic_3391</edam_topic>
        </edam_topics>
        <edam_operations>
            <edam_operation>operation_@OPERATION@</edam_operation>
        </edam_operations>
        <requirements>
            <requirement type="package" version="@TOOL_VERSION@">netmarker</requirement>
            <container type="docker">netmarker:@TOOL_VERSION@</container>
        </requirements>
        <yield/>
        <stdio>
            <exit_code range="2" level="fatal" description="A fault in the input or the settings"/>
            <exit_code range="137" level="fatal_oom"/>
            <exit_code range="1:" level="fatal"/>
            <regex match="^Error: out of memory" source="stderr" level="fatal_oom"/>
        </stdio>
        <version_command>netmarker --version</version_command>
    </xml>
    <xml name="runtime" tokens="operation">
        <expand macro="requirements" operation="@OPERATION@">
            <required_files>
                <include path="write_params.py"/>
            </required_files>
        </expand>
    </xml>

    <!-- The whole form reaches the executable as JSON, so no field's text is ever on a command line. -->
    <xml name="form_as_json">
        <configfiles>
            <inputs name="form" data_style="staging_path_and_source_path"/>
        </configfiles>
    </xml>
    <token name="@WRITE_PARAMS@"><![CDATA[python3 '$__tool_directory__/write_params.py' '$form']]></token>
    <token name="@OPTIONS@"><![CDATA[--params params.json --out outputs --threads "\${GALAXY_SLOTS:-1}"]]></token>
    <token name="@BUNDLE@"><![CDATA[python3 -m zipfile --create '$for_report' outputs/*]]></token>
    <token name="@WHOLE@">shards['shards_selector'] != 'one'</token>
    <token name="@SHARD_OR_BUNDLE@"><![CDATA[
        #if $shards.shards_selector == 'one'
            @ONE_SHARD@
        #else
            && @BUNDLE@
        #end if
    ]]></token>
    <token name="@ONE_SHARD@"><![CDATA[--shard "\$(head -c 20 '$shards.shard')" && mv outputs/shard-*.npz '$shard_result']]></token>

    <xml name="for_report">
        <data name="for_report" format="zip" label="For the report: ${tool.name} on ${on_string}">
            <yield/>
        </data>
    </xml>
    <xml name="result" tokens="name,file,label" token_format="tabular">
        <data name="@NAME@" format="@FORMAT@" from_work_dir="outputs/@FILE@" label="@LABEL@: ${tool.name} on ${on_string}">
            <yield/>
        </data>
    </xml>
    <xml name="shard_result" token_if="shards['shards_selector'] == 'one'">
        <data name="shard_result" format="npz" label="Shard result: ${tool.name} on ${on_string}">
            <filter>@IF@</filter>
        </data>
    </xml>
    <xml name="panel_results" tokens="formula">
        <data name="formula" format="txt" from_work_dir="outputs/@FORMULA@" label="Formula: ${tool.name} on ${on_string}">
            <yield/>
        </data>
        <data name="panel_sizes" format="tabular" from_work_dir="outputs/panel-sizes.tsv" label="Panels of each size: ${tool.name} on ${on_string}">
            <yield/>
        </data>
    </xml>
    <xml name="bundle_holds" tokens="record,text">
        <output name="for_report" ftype="zip">
            <assert_contents>
                <has_archive_member path="@RECORD@">
                    <has_text text="@TEXT@"/>
                </has_archive_member>
            </assert_contents>
        </output>
    </xml>
    <xml name="test_groups">
        <conditional name="groups">
            <param name="groups_selector" value="column"/>
            <param name="group" value="status"/>
            <param name="case" value="Crohn's β &gt;5%"/>
        </conditional>
    </xml>

    <token name="@STUDY_HELP@"><![CDATA[
**Measurements** are a table of features (genes, proteins, metabolites, taxa) by samples, either way round,
or a Parquet, BIOM, qza or h5ad file. **The sample sheet** has a row for each sample, with its id and columns such as
its group. Samples are matched by id, so their order does not matter. ::

    Measurements                    Sample sheet
    feature   S01    S02    S03     sample   group    age
    TP53      7.91   8.40   6.02    S01      tumour   61
    MYC       5.13   4.87   9.35    S02      normal   58

Type the names of columns and groups exactly as they stand in the sheet. If one is wrong, the result turns
red: click its name in the history to read the valid ones.
    ]]></token>
    <token name="@SHARD_HELP@"><![CDATA[
**Large runs.** To spread the work over a cluster, run *plan-shards*. Run this tool on its collection with
*Do one shard*, then once more on the collection of results with *Join the shards*, changing nothing else.
The result is the same as that of one job.
    ]]></token>

    <xml name="cite_indeed">
        <citation type="bibtex">@article{indeed,
            author = {Zuo, Yiming and Cui, Yi and Di Poto, Cristina and Varghese, Rency S. and Yu, Guoqiang and Li, Ruijiang and Ressom, Habtom W.},
            title = {INDEED: Integrated differential expression and differential network analysis of omic data for biomarker discovery},
            journal = {Methods},
            year = {2016},
            doi = {10.1016/j.ymeth.2016.08.015}
        }</citation>
    </xml>
    <xml name="cite_jdinac">
        <citation type="bibtex">@article{jdinac,
            author = {Ji, Jiadong and He, Di and Feng, Yang and He, Yong and Xue, Fuzhong and Xie, Lei},
            title = {JDINAC: joint density-based non-parametric differential interaction network analysis and classification using high-dimensional sparse omics data},
            journal = {Bioinformatics},
            year = {2017},
            doi = {10.1093/bioinformatics/btx360}
        }</citation>
    </xml>
    <xml name="citations">
        <citations>
            <expand macro="cite_indeed"/>
            <expand macro="cite_jdinac"/>
        </citations>
    </xml>
</macros>
