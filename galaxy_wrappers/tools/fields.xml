<macros>
    <!-- How the fields are grouped. The macros named after options are in options.xml. -->
    <xml name="filled">
        <validator type="empty_field" message="Fill in this field."/>
    </xml>

    <xml name="study">
        <expand macro="--matrix"/>
        <expand macro="--samples"/>
    </xml>

    <xml name="group">
        <expand macro="--group">
            <expand macro="filled"/>
        </expand>
    </xml>
    <xml name="required_case">
        <expand macro="--case" optional="false">
            <expand macro="filled"/>
        </expand>
    </xml>
    <xml name="follow_up">
        <expand macro="--time" optional="false">
            <expand macro="filled"/>
        </expand>
        <expand macro="--event" optional="false">
            <expand macro="filled"/>
        </expand>
        <expand macro="--event-level"/>
    </xml>
    <xml name="by_survival" token_optional_horizon="false">
        <when value="survival">
            <expand macro="follow_up"/>
            <expand macro="--horizon" optional="@OPTIONAL_HORIZON@"/>
        </when>
    </xml>
    <xml name="two_groups">
        <conditional name="groups">
            <param name="groups_selector" type="select" label="Compare samples by">
                <option value="column" selected="true">Two groups, such as tumour and normal</option>
                <option value="survival">Survival time</option>
                <option value="settings">The settings from plan-analysis, given under More options</option>
            </param>
            <when value="column">
                <expand macro="group"/>
                <expand macro="required_case"/>
                <expand macro="--control"/>
            </when>
            <expand macro="by_survival"/>
            <when value="settings"/>
        </conditional>
    </xml>
    <xml name="designs">
        <option value="column" selected="true">Two groups, such as tumour and normal</option>
        <option value="all">Three or more groups, such as subtypes</option>
        <option value="quantity">A quantity, such as age or dose</option>
        <option value="survival">Survival time</option>
    </xml>
    <xml name="beyond_two_groups">
        <when value="all">
            <expand macro="group"/>
            <expand macro="--all-groups"/>
        </when>
        <when value="quantity">
            <expand macro="--exposure" optional="false">
                <expand macro="filled"/>
            </expand>
        </when>
    </xml>
    <xml name="groups" token_without_horizon="false">
        <conditional name="groups">
            <param name="groups_selector" type="select" label="Compare samples by">
                <expand macro="designs"/>
                <option value="settings">The settings from plan-analysis, given under More options</option>
            </param>
            <when value="column">
                <expand macro="group"/>
                <yield/>
                <expand macro="--control"/>
            </when>
            <expand macro="beyond_two_groups"/>
            <expand macro="by_survival" optional_horizon="@WITHOUT_HORIZON@"/>
            <when value="settings"/>
        </conditional>
    </xml>
    <xml name="comparison">
        <expand macro="groups">
            <expand macro="required_case"/>
        </expand>
    </xml>
    <xml name="adjustment">
        <section name="adjustment" title="Covariates, paired samples and batches">
            <expand macro="--covariates"/>
            <expand macro="--pair"/>
            <expand macro="--batch"/>
        </section>
    </xml>

    <xml name="scale">
        <expand macro="--transform"/>
        <expand macro="--top-variable"/>
    </xml>
    <xml name="settings" token_optional="true">
        <param name="settings" type="data" format="json" optional="@OPTIONAL@" label="Settings" help="From plan-analysis. They take the place of what this form says."/>
    </xml>
    <xml name="preparation">
        <expand macro="filters">
            <expand macro="--features"/>
        </expand>
    </xml>
    <xml name="filters">
        <section name="preparation" title="Filters, normalisation and missing values">
            <yield/>
            <expand macro="--max-missing"/>
            <expand macro="--max-zeros"/>
            <expand macro="--min-prevalence"/>
            <expand macro="--min-variance"/>
            <expand macro="--normalise"/>
            <expand macro="--zero-as-missing"/>
            <expand macro="--impute"/>
            <expand macro="--merge-duplicates"/>
            <expand macro="--rank"/>
            <expand macro="--sum-by"/>
        </section>
    </xml>
    <xml name="layout">
        <section name="layout" title="File layout" help="Needed only if a message asks for it.">
            <expand macro="--sheet"/>
            <expand macro="--layer"/>
            <expand macro="--samples-in"/>
            <expand macro="--id-column"/>
            <expand macro="--sample-prefix"/>
            <expand macro="--set-aside"/>
            <expand macro="--decimal"/>
            <expand macro="--long"/>
        </section>
    </xml>

    <xml name="test_cohort" token_expanded="true" token_help="Independent samples on which to judge the model. Without them no performance is measured.">
        <section name="test_cohort" title="Test cohort" expanded="@EXPANDED@" help="@HELP@">
            <expand macro="--test-matrix"/>
            <expand macro="--test-samples"/>
            <expand macro="--test-scale"/>
        </section>
    </xml>
    <!-- Galaxy preselects the newest table, and any table with a column of features would pass for a ranking. -->
    <xml name="ranking">
        <expand macro="--ranking" optional="false">
            <validator type="dataset_metadata_in_range" metadata_name="columns" min="10" max="15" message="This is not a ranking. Choose the ranking from activity-score."/>
        </expand>
    </xml>
    <xml name="folds">
        <expand macro="--folds"/>
        <expand macro="--leave-one-out"/>
    </xml>
    <xml name="linear">
        <expand macro="--ridge" help="0 is the lasso. If empty: 0.9."/>
        <expand macro="--clip"/>
    </xml>
    <xml name="lambda" token_help="">
        <expand macro="--lambdas" help="One number, or two between commas for case and control. A larger one gives fewer edges. @HELP@">
            <validator type="regex" message="Give a number such as 0.2, or two such as 0.2,0.3.">^[0-9.eE, -]*$</validator>
        </expand>
    </xml>
    <xml name="shards">
        <conditional name="shards">
            <param name="shards_selector" type="select" label="Split the work over several jobs?">
                <option value="whole" selected="true">No, run one job</option>
                <option value="one">Do one shard</option>
                <option value="merge">Join the shards</option>
            </param>
            <when value="whole"/>
            <when value="one">
                <expand macro="--shard" optional="false"/>
            </when>
            <when value="merge">
                <expand macro="--merge" optional="false"/>
            </when>
        </conditional>
    </xml>
</macros>
