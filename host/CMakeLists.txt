foreach(folder IN ITEMS engine design vectors oracle mcdc classes automata evidence run relations cli library)
  add_subdirectory(${folder})
endforeach()
