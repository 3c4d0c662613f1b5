// HB_TINY leaves out a function that the part for FreeType calls.
#undef HB_NO_OPEN
