def readJson(Path path) {
    return new groovy.json.JsonSlurper().parseText(path.getText('UTF-8'))
}

def pipelineSchema() {
    return readJson(file("${moduleDir}/../nextflow_schema.json", glob: false))
}

def schemaSections() {
    return pipelineSchema()['$defs'].values()
}

def schemaParameters() {
    return schemaSections().collectEntries { section -> section['properties'] }
}

// The options that a method passes to one of its steps, as the line of JSON that the modules take.
// It is text because some releases of Nextflow leave a map's keys out of a task's hash, and -resume
// would then take [max_zeros: 0.2] for [max_missing: 0.2].
def optionsFor(List commands, Map options, Map fixed = [:]) {
    def known = schemaParameters()
    def unknown = options.keySet().find { name -> !known[name]?.commands || known[name].format }
    if (unknown) {
        error("'${unknown}' is not among the options of netmarker indeed or jdinac that take a value other than a file.")
    }
    def taken = options.findAll { name, value -> value != null && known[name].commands.containsAll(commands) }
    return groovy.json.JsonOutput.toJson((taken + fixed).sort())
}

def checkCombinations(Map given) {
    def broken = pipelineSchema().combinations.find { rule ->
        given[rule.option] && (given[rule.excludes] || (rule.needs && !rule.needs.any { name -> given[name] }))
    }
    if (broken) {
        error(broken.message)
    }
}

def checkedFile(String name, String text) {
    def path = file(text, glob: false).normalize()
    if (!path.exists()) {
        error("--${name}: there is no file ${text}.")
    }
    return path
}

// A study's files under the given names, with [] for those that it lacks.
def filesOf(Map files, List names) {
    return names.collect { name -> files[name] ?: [] }
}

// Nextflow links a file into a task with a shell command, in which it leaves $ and patterns unescaped.
// A file with those in its path is copied into the work folder, once.
def stageable(Path path) {
    def special = /[$*?\[{]/
    if (!(path.toRealPath().toString() =~ special)) {
        return path
    }
    def key = [path.toRealPath(), path.size(), path.lastModified()].join(' ').md5()
    def copy = workflow.workDir.resolve("inputs/${key}/${path.name.replaceAll(special, '_')}".toString())
    if (!copy.exists()) {
        copy.parent.mkdirs()
        path.toRealPath().copyTo(copy.resolveSibling(".${UUID.randomUUID()}".toString())).moveTo(copy)
    }
    return copy
}

// 'K/N' for each shard. There are none for a single task, and never more than there are pieces of work.
def shardNames(Object shards, Object pieces) {
    def count = Math.min(shards as int, pieces as int)
    return count > 1 ? (1..count).collect { part -> "${part}/${count}".toString() } : []
}

// Each study's shard files in one list, as soon as its last shard is done.
def gatherShards(ch_shards) {
    return ch_shards
        .map { meta, shard -> [groupKey(meta, shard.baseName.tokenize('-').last() as int), shard] }
        .groupTuple()
        .map { key, shards -> [key.getGroupTarget(), shards.sort { shard -> shard.name }] }
}

// A job is [meta, files, options as JSON, shard names]. These are the inputs of its shards' tasks.
def eachShard(ch_jobs) {
    return ch_jobs.flatMap { meta, inputs, json, parts -> parts.collect { part -> [meta] + inputs + [part, [], json] } }
}

// The inputs of the task that joins each job's shards, or that does the whole job if it has none.
def joined(ch_jobs, ch_shards) {
    return ch_jobs
        .join(gatherShards(ch_shards))
        .mix(ch_jobs.filter { _meta, _inputs, _json, parts -> !parts }.map { whole -> whole + [[]] })
        .map { meta, inputs, json, _parts, done -> [meta] + inputs + [[], done, json] }
}
