<tool id="netmarker_glasso_fit" name="glasso-fit" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>Fit a sparse network to each group</description>
    <macros>
        <import>macros.xml</import>
        <import>options.xml</import>
        <import>fields.xml</import>
    </macros>
    <expand macro="runtime" operation="3927"/>
    <command><![CDATA[
        @WRITE_PARAMS@ glasso-fit &&
        glasso-fit @OPTIONS@
        @SHARD_OR_BUNDLE@
    ]]></command>
    <expand macro="form_as_json"/>
    <inputs>
        <expand macro="study"/>
        <expand macro="groups">
            <expand macro="--case" help="As it is written in that column, such as tumour. If empty, every group gets a network."/>
        </expand>
        <expand macro="scale"/>
        <expand macro="shards"/>
        <expand macro="adjustment"/>
        <expand macro="--as-published"/>
        <section name="penalty" title="Penalty">
            <expand macro="lambda" help="If empty, cross-validation chooses it."/>
            <expand macro="--separate-lambdas"/>
            <expand macro="--seed"/>
        </section>
        <expand macro="preparation"/>
        <expand macro="layout"/>
        <expand macro="more_glasso_fit"/>
    </inputs>
    <outputs>
        <expand macro="result" name="networks" file="networks.tsv" label="Networks">
            <filter>@WHOLE@</filter>
        </expand>
        <expand macro="result" name="fit" file="glasso-fit.json" format="json" label="Network fit">
            <filter>@WHOLE@</filter>
        </expand>
        <expand macro="for_report">
            <filter>@WHOLE@</filter>
        </expand>
        <expand macro="shard_result"/>
    </outputs>
    <tests>
        <test expect_num_outputs="3">
            <param name="matrix" value="counts.biom1" ftype="biom1"/>
            <param name="samples" value="samples.csv" ftype="csv"/>
            <expand macro="test_groups"/>
            <param name="transform" value="log2"/>
            <section name="penalty">
                <param name="lambda" value="0.2,0.3"/>
            </section>
            <output name="networks" ftype="tabular">
                <assert_contents>
                    <has_line_matching expression="Crohn's β &gt;5%\tF01\tF04\t0\.4\d*"/>
                    <not_has_text text="healthy&#9;F01&#9;F04"/>
                </assert_contents>
            </output>
            <output name="fit" ftype="json">
                <assert_contents>
                    <has_json_property_with_value property="healthy" value="0.3"/>
                </assert_contents>
            </output>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Fits a network to each group with the graphical lasso. An edge joins two features that are still correlated
when all the others are taken into account (a partial correlation). A penalty keeps the networks sparse.

**What goes in**

@STUDY_HELP@

**What comes out**

- **Networks**: each group's edges, with their partial correlations.
- **Network fit**: the penalty that was chosen, for *perm-diffnet*.
- **For the report**: all of this and the cross-validation curve, for *diffnet-report*.

**What comes next**

*perm-diffnet* tests which edges differ. Give it the same files, groups, transform, filters and covariates.

@SHARD_HELP@
    ]]></help>
    <citations>
        <expand macro="cite_indeed"/>
    </citations>
</tool>
