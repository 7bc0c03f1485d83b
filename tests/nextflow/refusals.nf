// Prints what the pipeline's checks say to each set of parameters in a JSON file, all in one start of the engine.
include { checkedParameters } from '../../nextflow/functions/parameters'

workflow {
    new groovy.json.JsonSlurper().parseText(file(params.cases).text).each { given -> println("VERDICT ${verdict(given)}") }
}

def verdict(Map given) {
    try {
        checkedParameters(given)
        return 'accepted'
    }
    catch (Exception refusal) {
        return innermost(refusal).message
    }
}

def innermost(Throwable refusal) {
    return refusal.cause ? innermost(refusal.cause) : refusal
}
