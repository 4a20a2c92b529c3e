"""Us beside the peers, one module a method. Leave the machine idle while they run."""
