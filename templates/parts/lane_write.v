if ({{ enables }}[{{ lane }}]) {{ register }}{% if let Some(part) = part %}{{ part }}{% endif %} <= bus_writedata{{ on_bus }};
