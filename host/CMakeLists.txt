foreach(folder IN ITEMS engine design vectors oracle automata circuit mcdc classes evidence run conform relations cli
                        library)
  add_subdirectory(${folder})
endforeach()
