"""Tables in, Plotly figures out, in one shared style."""
