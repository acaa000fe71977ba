#include "config.h"

#include "ui/agents/tally-file-choice.h"

typedef struct
{
  TallyChosenFunc chosen;
  gpointer data;
  GDestroyNotify free_data;
} Choice;

static void
response_cb (GtkNativeDialog *dialog, int response, gpointer data)
{
  g_autofree Choice *choice = data;

  if (response == GTK_RESPONSE_ACCEPT)
    choice->chosen (gtk_native_dialog_get_transient_for (dialog), GTK_FILE_CHOOSER (dialog),
                    choice->data);

  choice->free_data (choice->data);
  g_object_unref (dialog);
}

void
tally_file_choice_run (GtkFileChooserNative *chooser,
                       TallyChosenFunc chosen,
                       gpointer data,
                       GDestroyNotify free_data)
{
  Choice *choice = g_new (Choice, 1);

  *choice = (Choice){ chosen, data, free_data };
  gtk_native_dialog_set_modal (GTK_NATIVE_DIALOG (chooser), TRUE);
  g_signal_connect (chooser, "response", G_CALLBACK (response_cb), choice);
  gtk_native_dialog_show (GTK_NATIVE_DIALOG (chooser));
}
