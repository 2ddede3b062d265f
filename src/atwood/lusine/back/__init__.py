"""The back ends. `schedule` makes one routine of a program, which the others write as LLVM, WGSL or JavaScript."""
