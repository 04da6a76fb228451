"""Questions about a model and its reviews. The answers are plain data, which `report` draws."""
