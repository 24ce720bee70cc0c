// The TranslatedSourceTests target.
