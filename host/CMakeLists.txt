foreach(folder IN ITEMS engine design vectors oracle automata circuit mcdc faults classes html evidence neighborhood
                        run conform relations exports cli library)
  add_subdirectory(${folder})
endforeach()
