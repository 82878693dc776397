"""Files of any layout become one panel of observations."""
