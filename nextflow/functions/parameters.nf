include { checkCombinations ; checkedFile ; schemaParameters ; schemaSections } from './options'

def helpText() {
    def sections = schemaSections().collect { section ->
        def rows = section['properties'].collect { name, entry ->
            def value = entry['enum']?.join('|') ?: entry.format ?: (entry.type instanceof List ? 'A,B' : entry.type)
            def fallback = entry.containsKey('default') ? " Default: ${entry['default']}." : ''
            "  --${name}${value == 'boolean' ? '' : ' <' + value + '>'}\n      ${entry.description}${fallback}"
        }
        "${section.title}:\n${rows.join('\n')}"
    }
    def usage = 'nextflow run . -profile docker --matrix FILE --samples FILE --case LEVEL --outdir DIR'
    return (["Usage: ${usage}"] + sections).join('\n\n')
}

// The parameters that were given, under the schema's names and in its types, and checked against each other.
def checkedParameters(Map given) {
    def known = schemaParameters()
    def checked = [:]
    given.each { key, value ->
        // Nextflow turns --top-variable into topVariable.
        def name = key.replaceAll(/([A-Z])/, '_$1').replace('-', '_').toLowerCase()
        if (!known[name]) {
            def near = known.keySet().toList().closest(name)
            error("There is no parameter --${key}. ${near ? 'Did you mean --' + near.first() + '?' : 'See --help.'}")
        }
        if (value != null && value != '' && (name != key || !checked.containsKey(name))) {
            checked[name] = converted(name, value, known[name])
        }
    }
    checkTogether(checked)
    return checked
}

// Older engines guess the type of a value on their command line, and newer ones give text.
def converted(String name, Object value, Map entry) {
    if (value instanceof Map || (value instanceof List && !(entry.type instanceof List))) {
        error("--${name} takes a single value.")
    }
    if (value instanceof List) {
        return value.collect { item -> item.toString() }
    }
    def text = value instanceof Number || value instanceof Boolean ? asTyped(name, value) : value.toString()
    if (entry.type == 'boolean') {
        return text.toLowerCase() in ['true', 'false'] ? text.toBoolean() : error("--${name} is true or false, not '${text}'.")
    }
    if (entry.type in ['integer', 'number']) {
        return checkedNumber(name, text, entry)
    }
    if (entry['enum'] && !(text in entry['enum'])) {
        error("--${name} is one of ${entry['enum'].join(', ')}, not '${text}'.")
    }
    return entry.format == 'file-path' ? checkedFile(name, text) : text
}

// The level 007 or TRUE as it stands on the command line, where the engine made it 7 or true.
def asTyped(String name, Object value) {
    def typed = workflow.commandLine =~ /(?i)\s--NAME[ =]'?([+-]?[\d.][\d.e+-]*|true|false)'?(?!\S)/.replace('NAME', name)
    return typed.size() ? typed[-1][1] : value.toString()
}

def checkedNumber(String name, String text, Map entry) {
    if (!(entry.type == 'integer' ? text.isBigInteger() : text.isBigDecimal())) {
        error("--${name} takes a ${entry.type == 'integer' ? 'whole ' : ''}number, not '${text}'.")
    }
    def number = text.toBigDecimal()
    def broken = [
        "at least ${entry.minimum}": entry.minimum != null && number < entry.minimum,
        "at most ${entry.maximum}": entry.maximum != null && number > entry.maximum,
        "more than ${entry.exclusiveMinimum}": entry.exclusiveMinimum != null && number <= entry.exclusiveMinimum,
        "less than ${entry.exclusiveMaximum}": entry.exclusiveMaximum != null && number >= entry.exclusiveMaximum,
    ].find { _bound, outside -> outside }
    if (broken) {
        error("--${name} must be ${broken.key}, not ${text}.")
    }
    return entry.type == 'integer' ? text.toBigInteger() : number
}

def checkTogether(Map given) {
    if (!given.matrix && !given.cohorts) {
        error('Give the measurements with --matrix, or a sheet of --cohorts. See --help.')
    }
    if (given.cohorts && (given.matrix || given.samples || given.test_matrix || given.test_samples)) {
        error('The sheet of --cohorts names the files. Leave out --matrix, --samples, --test_matrix and --test_samples.')
    }
    if (!given.outdir) {
        error('Give the folder for the results with --outdir.')
    }
    if (!given['case'] && !given.contrasts && !given.horizon && !given.all_groups && !given.exposure) {
        error('Name the groups to compare: give --case, a sheet of --contrasts, --all_groups, --exposure, or --time, --event and --horizon.')
    }
    if (given.contrasts && (given.group || given['case'] || given.control || given.horizon)) {
        error('The sheet of --contrasts names the groups. Leave out --group, --case, --control and --horizon.')
    }
    if ((given.all_groups || given.exposure) && (given.contrasts || given.method in ['jdinac', 'both'])) {
        error('--all_groups and --exposure go with neither JDINAC nor --contrasts, which compare two groups.')
    }
    if (!given.cohorts) {
        checkCombinations(given)
    }
    if (workflow.workDir.toString().contains('$')) {
        error("Nextflow cannot run tasks in ${workflow.workDir}, since it holds a \$. Choose another folder with -work-dir.")
    }
    if (workflow.containerEngine in ['apptainer', 'singularity'] && given.image == schemaParameters().image['default']) {
        error('Apptainer cannot use an image that only Docker or podman holds. Give its SIF file with --image.')
    }
}
