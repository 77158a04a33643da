"""The REST service. `archroute serve` runs it; its modules are not a public interface."""
