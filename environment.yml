# Everything that jcbsim needs besides a C compiler and make.
name: jcbsim
channels:
  - conda-forge
  - nodefaults
dependencies:
  - cmake >=3.20
  - libmujoco 3.12.*
  - yaml
  - jansson
  - elfutils
  - libutf8proc
  - xxhash
  - liblapacke
  - libblas * *netlib  # starts no threads, so it is at home in forked workers
  - cmocka
  - glfw >=3.4
  - cairo
  - freetype  # for its licence, which goes into an installation
  - fonts-conda-forge
