/* JDK_HOME is the OpenJDK 17 that the build found. No program looks for `java` on PATH, or at JAVA_HOME. */
#pragma once

#define JDK_LAUNCHER_LIBRARY JDK_HOME "/lib/libjli.so"

#define JDK_IS_MISSING                                                                                                 \
    "OpenJDK 17 is not in " JDK_HOME ". On Debian, install openjdk-17-jdk-headless; if it is in another folder, "      \
    "build again with `make JDK=FOLDER`"

/* The folder that holds the running program, for the caller to free. */
char *program_folder(void);

/* JDK_HOME as an absolute path, which lives for ever. Fuzz targets that carry their own JDK are built with one that is
 * relative to the program's folder. */
const char *jdk_home(void);
