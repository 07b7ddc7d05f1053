sartor_tests(render SOURCES raster_test.cpp renderer_test.cpp film_test.cpp LINK Sartor::jobs)
