sartor_library(builtin
  SOURCES builtin.cpp cage.cpp dress_form.cpp figure.cpp mannequin.cpp motions.cpp panel.cpp prints.cpp poser.cpp
          rig.cpp wardrobe.cpp
  PUBLIC Sartor::scene)
