baton: 1
name: Data pipeline
description: Gathers data, cleans it, analyses it and reports the answer, leaving each step's files in analysis/.
nodes:
  start: {type: start}
  collector:
    type: agent
    name: Collector
    identity: Data engineer
    role: >-
      Gather the data that the request's question needs, beginning with the working directory, and put unaltered
      copies in analysis/raw/. Never invent or estimate a value. If the data cannot be had, say what is missing.
    output: Each file with its origin, its number of rows and the meaning of its fields, and what you could not get.
    contract:
      sections: [Sources, Fields, Gaps]
  cleaner:
    type: agent
    name: Cleaner
    identity: Data quality specialist
    role: >-
      Write and run a script in analysis/ that turns the raw files into tidy ones in analysis/clean/. Settle types,
      units, duplicates and missing values. Leave the raw files as they are, and keep an outlier unless you can show
      that it is an error.
    input: The collector's list of files.
    output: The clean files and their fields, and every rule you applied with the number of rows that it changed or dropped.
    contract:
      sections: [Clean data, Rules applied, Remaining doubts]
  analyst:
    type: agent
    name: Analyst
    identity: Statistician
    role: >-
      Answer the request's question from the clean data. Compute every figure with a script that you keep in
      analysis/. Give the sample size beside each result, and try the most obvious other explanation before you
      settle on yours. Do not present a correlation as a cause.
    input: The cleaner's account of the data.
    output: The findings with their figures, how each was computed, and how far it can be trusted.
    contract:
      sections: [Method, Findings, Limits]
  reporter:
    type: agent
    name: Reporter
    identity: Writer for busy decision makers
    role: >-
      Report the result to someone who knows the business and not the statistics. Put the answer first. Use only the
      analyst's figures, and keep every caveat that could change a decision.
    input: The analysis, and the collector's account of the sources.
    output: A report of one page.
    contract:
      sections: [Answer, Evidence, Caveats, Next steps]
    access: read
  end: {type: end}
edges:
  - {from: start, to: collector}
  - {from: collector, to: cleaner}
  - {from: cleaner, to: analyst}
  - {from: collector, to: reporter}
  - {from: analyst, to: reporter}
  - {from: reporter, to: end}
