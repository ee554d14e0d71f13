foreach(folder IN ITEMS engine design vectors oracle mcdc classes automata evidence run cli library)
  add_subdirectory(${folder})
endforeach()
