foreach(folder IN ITEMS engine design vectors oracle mcdc evidence run cli)
  add_subdirectory(${folder})
endforeach()
