"""CSV and xlsx as people save them: any separator, a title above the header, local numbers and dates."""

from apps.ingestion.tables.table import Table, csv_tables, table_read

__all__ = ["Table", "csv_tables", "table_read"]
