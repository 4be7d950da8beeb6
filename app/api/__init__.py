"""The functions that `stijl` exports, a module for each job."""
