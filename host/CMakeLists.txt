foreach(folder IN ITEMS engine design vectors oracle mcdc evidence run cli library)
  add_subdirectory(${folder})
endforeach()
