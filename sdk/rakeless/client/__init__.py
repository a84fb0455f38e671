"""The part of the SDK that is not generated. Import its names from `rakeless`."""
