foreach(folder IN ITEMS engine design vectors oracle circuit mcdc classes evidence run cli library)
  add_subdirectory(${folder})
endforeach()
