foreach(folder IN ITEMS engine design vectors oracle mcdc classes evidence run cli library)
  add_subdirectory(${folder})
endforeach()
