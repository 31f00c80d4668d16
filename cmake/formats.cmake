# The libraries behind src/formats.
