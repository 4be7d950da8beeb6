"""Pictures of compositions, as bytes or arrays. This package imports only `stijl.grammar`."""
