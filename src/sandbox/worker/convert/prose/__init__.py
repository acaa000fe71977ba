"""Documents as passages for a knowledge base. Text files arrive here as UTF-8."""
