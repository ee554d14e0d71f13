foreach(folder IN ITEMS engine design vectors oracle automata circuit mcdc faults classes html evidence neighborhood
                        bundle certificates check run review merge measure conform relations exports assess cli library)
  add_subdirectory(${folder})
endforeach()
