// A software renderer fetches a uniform anew on each turn of a loop, which costs a fifth of the
// finishing pass. Adding a zero that the compiler cannot see through keeps it in a register.
#if COMPUTE_STAGE
#define HELD(value) ((value) + float(gl_WorkGroupID.z))
#else
#define HELD(value) (value)
#endif
