"""Result files: CSV, workbook and GIS, written into a folder that stays whole."""
