# The libraries, in the order of their dependencies: each uses only those above it, and only through the links that it
# declares here. tests/layout holds the sources to that.
set(json nlohmann_json::nlohmann_json)
set(toml tomlplusplus::tomlplusplus)

hilt_library(graph engine/graph PUBLIC hilt_core)
hilt_library(simulate engine/simulate PUBLIC hilt_graph PRIVATE hwy::hwy)
# Highway has this file include itself, once for each kind of processor.
set_source_files_properties(engine/simulate/kernel.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON SKIP_PRECOMPILE_HEADERS ON)
hilt_library(prove engine/prove PUBLIC hilt_simulate PRIVATE cadical::cadical)
hilt_library(search engine/search PUBLIC hilt_prove WITH fuzz)

hilt_library(text model/text PUBLIC hilt_core PRIVATE Boost::headers utf8proc::utf8proc)
hilt_library(vectors model/vectors PUBLIC hilt_text)
hilt_library(design model/design PUBLIC hilt_prove hilt_text)
hilt_library(coverage model/coverage PUBLIC hilt_design)

hilt_library(synthesis frontend/synthesis PUBLIC hilt_design PRIVATE ${json})
hilt_library(verilog frontend/verilog PUBLIC hilt_design PRIVATE slang::slang WITH elaborate probes rewrite stamps)
hilt_library(frontend frontend PUBLIC hilt_synthesis hilt_verilog)
hilt_library(testbench_analysis frontend/testbench PUBLIC hilt_frontend PRIVATE slang::slang)
hilt_library(automata frontend/automata PUBLIC hilt_design hilt_vectors PRIVATE pugixml::pugixml ${CGRAPH_LIBRARY})
hilt_library(circuit frontend/circuit PUBLIC hilt_design hilt_vectors PRIVATE ${json})
# Values keep their places. This puts JSON's types into a namespace of their own, so other libraries can do without.
target_compile_definitions(hilt_circuit PRIVATE JSON_DIAGNOSTIC_POSITIONS=1)

hilt_library(report evidence/report PUBLIC hilt_coverage hilt_vectors PRIVATE ${json})
hilt_library(views evidence/views PUBLIC hilt_report PRIVATE ${json})
hilt_library(html evidence/html PUBLIC hilt_views PRIVATE ${json} EMBED report.html report.css)
hilt_library(bundle evidence/bundle PUBLIC hilt_frontend hilt_html PRIVATE ${json} cadical::cadical)
target_compile_definitions(hilt_bundle PRIVATE HILT_SLANG_VERSION="${slang_VERSION}")
hilt_library(review evidence/review PUBLIC hilt_bundle PRIVATE ${json} ${toml})
hilt_library(exports evidence/exports PUBLIC hilt_review PRIVATE Boost::headers pugixml::pugixml)

hilt_library(checker check/checker PUBLIC hilt_bundle hilt_verilator
             PRIVATE Boost::headers ${json} pugixml::pugixml ${toml} cadical::cadical)
hilt_library(assess check/assess PUBLIC hilt_core PRIVATE ${json} ${toml}
             EMBED cases/answers.toml cases/stateless.sv cases/pairs.csv cases/corners.csv cases/majority.csv
                   cases/clocked.sv cases/one_step.csv)

hilt_library(reach generate/reach PUBLIC hilt_search hilt_report)
hilt_library(mcdc generate/mcdc PUBLIC hilt_reach)
hilt_library(faults generate/faults PUBLIC hilt_frontend hilt_mcdc hilt_verilator)
hilt_library(classes generate/classes PUBLIC hilt_reach)
hilt_library(neighborhood generate/neighborhood PUBLIC hilt_search hilt_automata hilt_report PRIVATE ${json})
hilt_library(relations generate/relations PUBLIC hilt_automata hilt_mcdc Boost::headers PRIVATE ${json})
hilt_library(conform generate/conform PUBLIC hilt_automata hilt_classes)
hilt_library(certificates generate/certificates PUBLIC hilt_faults hilt_classes PRIVATE ${json})

hilt_library(oracle run/oracle PUBLIC hilt_vectors EMBED model_mailbox.hpp)
hilt_library(prediction run/prediction PUBLIC hilt_design hilt_vectors)
hilt_library(targets run/targets PUBLIC hilt_frontend hilt_report hilt_prediction hilt_board hilt_systemc hilt_verilator)
hilt_library(pipeline run/pipeline PUBLIC hilt_oracle hilt_targets)
hilt_library(sources run/sources PUBLIC hilt_reach)
hilt_library(judge run/judge PUBLIC hilt_pipeline hilt_sources)
hilt_library(nearest run/nearest PUBLIC hilt_prediction hilt_sources)
hilt_library(testbench run/testbench PUBLIC hilt_testbench_analysis hilt_bundle hilt_verilator
             PRIVATE Boost::headers pugixml::pugixml)
hilt_library(waveform run/waveform PUBLIC hilt_testbench_analysis hilt_pipeline)

hilt_library(merge app/merge PUBLIC hilt_bundle hilt_certificates hilt_judge PRIVATE ${json})
hilt_library(jobs app/jobs PUBLIC hilt_circuit hilt_bundle hilt_neighborhood hilt_relations hilt_conform
             hilt_certificates hilt_judge PRIVATE ${json})
hilt_library(measure app/measure PUBLIC hilt_testbench hilt_waveform hilt_jobs PRIVATE ${json})
hilt_library(project app/project PUBLIC hilt_jobs hilt_exports hilt_testbench PRIVATE Boost::program_options ${toml})
hilt_library(cli app/cli PUBLIC hilt_checker hilt_assess hilt_merge hilt_measure hilt_nearest hilt_project
             hilt_virtual_board)
hilt_library(library app/library PRIVATE hilt_jobs hilt_project)
target_include_directories(hilt_library PUBLIC "${PROJECT_SOURCE_DIR}/include")

add_executable(hilt app/cli/main/main.cpp)
hilt_defaults(hilt)
target_link_libraries(hilt PRIVATE hilt_cli)
add_dependencies(hilt hilt-virtual-board)
