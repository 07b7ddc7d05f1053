sartor_tests(fit SOURCES fit_test.cpp LINK Sartor::fit Sartor::builtin)
