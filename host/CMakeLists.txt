foreach(folder IN ITEMS engine design vectors oracle automata circuit mcdc classes evidence neighborhood run
                        conform relations cli library)
  add_subdirectory(${folder})
endforeach()
